"""Requests to an OpenAI-compatible server that the user configured."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx

from memlens_core.model import MemlensError
from memlens_core.settings import Endpoint

_TRIES = 3
_LONGEST_WAIT = 10.0


@contextmanager
def post(endpoint: Endpoint, route: str, body: dict[str, Any]) -> Iterator[httpx.Response]:
    """A successful response, not read yet. Time-outs, 429 and 5xx are tried again first."""
    url = f"{endpoint.url.rstrip('/')}/{route}"
    try:
        with httpx.Client(timeout=endpoint.timeout, headers=_headers(endpoint)) as client:
            request = client.build_request("POST", url, json={"model": endpoint.model, **body})
            response = _send(client, request)
            try:
                if not response.is_success:
                    raise MemlensError("endpoint.status", url=url, status=response.status_code)
                yield response
            finally:
                response.close()
    except httpx.TimeoutException as error:
        raise MemlensError("endpoint.timeout", url=url, seconds=endpoint.timeout) from error
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise MemlensError("endpoint.unreachable", url=url, cause=error) from error


def _headers(endpoint: Endpoint) -> dict[str, str]:
    if not endpoint.api_key_env:
        return {}
    if not (key := os.environ.get(endpoint.api_key_env, "").strip()):
        raise MemlensError("endpoint.no_key", name=endpoint.api_key_env)
    return {"Authorization": f"Bearer {key}"}


def _send(client: httpx.Client, request: httpx.Request) -> httpx.Response:
    for attempt in range(_TRIES - 1):
        wait = 0.25 * 2**attempt
        try:
            response = client.send(request, stream=True)
        except httpx.TransportError:
            pass
        else:
            if response.status_code != 429 and not response.is_server_error:
                return response
            response.close()
            asked = response.headers.get("Retry-After", "")
            wait = min(float(asked), _LONGEST_WAIT) if asked.isdecimal() else wait
        time.sleep(wait)
    return client.send(request, stream=True)
