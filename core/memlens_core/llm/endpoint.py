"""Requests to an OpenAI-compatible server that the user configured."""

import ipaddress
import json
import math
import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import Any, Self

import httpx

from memlens_core.llm.failures import RequestFailed, quoted
from memlens_core.model import MemlensError
from memlens_core.settings import Endpoint

_TRIES = 3
_CONNECT_SECONDS = 10
_POLL_SECONDS = 0.1
_LONGEST_ERROR = 2**16
_TIMED_OUT = (408, 504, 524)
"""The model may still be at work behind the gateway, so a second request could be paid twice."""
_ABOUT_ONE_REQUEST = (400, 413, 422, 500, *_TIMED_OUT)


@contextmanager
def post(
    endpoint: Endpoint, route: str, body: dict[str, Any], cancel: threading.Event | None = None
) -> Iterator[httpx.Response]:
    """A successful response, not read yet. The time-out covers every try and the reading."""
    url, body = f"{endpoint.url.rstrip('/')}/{route}", {"model": endpoint.model, **body}
    headers = {"Authorization": f"Bearer {key}"} if (key := _key(endpoint)) else {}
    seconds = min(endpoint.timeout, threading.TIMEOUT_MAX / 2)
    timeout = httpx.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS))
    with _Watch(endpoint, cancel or threading.Event()) as watch:
        try:
            with httpx.Client(timeout=timeout, headers=headers, transport=_direct(url)) as client:
                trace = {"trace": watch.trace}
                request = client.build_request("POST", url, json=body, extensions=trace)
                with closing(_send(client, request, watch)) as response:
                    if not response.is_success:
                        raise _refusal(endpoint, response)
                    yield response
        except (MemlensError, httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            watch.check()  # hanging up shows as any of these
            if isinstance(error, MemlensError):
                raise
            raise _failure(endpoint, error) from error


def _direct(url: str) -> httpx.HTTPTransport | None:
    """httpx would send even a request for this machine to a proxy, unless given a transport."""
    host = httpx.URL(url).host
    with suppress(ValueError):
        address = ipaddress.ip_address(host)
        host = "localhost" if address.is_loopback or address.is_unspecified else host
    return httpx.HTTPTransport() if f".{host}".endswith(".localhost") else None


def complaint(endpoint: Endpoint, error: Any) -> str:
    """The words within an error, which each server nests in its own way."""
    while inner := _inner(error):
        error = inner
    text = error if isinstance(error, str) else json.dumps(error, ensure_ascii=False)
    return quoted(text, _key(endpoint))


def _inner(error: Any) -> Any:
    if isinstance(error, dict):
        metadata = error.get("metadata")  # where OpenRouter has its provider's own words
        raw = metadata.get("raw") if isinstance(metadata, dict) else None
        return raw or error.get("error") or error.get("message") or error.get("detail")
    return error[0] if isinstance(error, list) and len(error) == 1 else None


class _Watch:
    """Hangs up at the deadline or on cancelling. httpx limits only each wait, not their sum."""

    def __init__(self, endpoint: Endpoint, cancel: threading.Event) -> None:
        self._endpoint, self._cancel = endpoint, cancel
        self._deadline = time.monotonic() + endpoint.timeout
        self._sockets: list[socket.socket] = []
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._guard, daemon=True)

    def __enter__(self) -> Self:
        self.check()
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()

    @property
    def left(self) -> float:
        return self._deadline - time.monotonic()

    def check(self) -> None:
        if self._cancel.is_set():
            raise MemlensError("endpoint.cancelled")
        if self.left <= 0:
            raise _too_late(self._endpoint)

    def sleep(self, seconds: float) -> None:
        self._cancel.wait(seconds)
        self.check()

    def trace(self, event: str, info: dict[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._sockets.append(info["return_value"].get_extra_info("socket"))

    def _guard(self) -> None:
        while not self._done.wait(_POLL_SECONDS):
            if self._cancel.is_set() or self.left <= 0:
                for connection in self._sockets:
                    with suppress(OSError):
                        connection.shutdown(socket.SHUT_RDWR)
                    if os.name == "nt":  # where that alone wakes no reader
                        connection.close()


def _key(endpoint: Endpoint) -> str:
    if not endpoint.api_key_env:
        return ""
    key = os.environ.get(endpoint.api_key_env, "").strip()
    if not (key and key.isascii() and key.isprintable()):
        raise MemlensError("endpoint.no_key", name=endpoint.api_key_env)
    return key


def _send(client: httpx.Client, request: httpx.Request, watch: _Watch) -> httpx.Response:
    """Tries again only what the server did not take on."""
    for attempt in range(_TRIES - 1):
        wait = 0.25 * 2**attempt
        with suppress(httpx.ConnectError):
            response = client.send(request, stream=True)
            status = response.status_code
            if (status != 429 and status < 500) or status in _TIMED_OUT:
                return response
            wait = max(wait, retry_after(response.headers, time.time()))
            if wait >= watch.left:
                return response
            response.close()
        watch.sleep(wait)
    return client.send(request, stream=True)


def retry_after(headers: httpx.Headers, now: float) -> float:
    """Seconds to wait, whether the server gave milliseconds, seconds or a date."""
    for name, unit in (("Retry-After-Ms", 0.001), ("Retry-After", 1)):
        with suppress(ValueError):
            if math.isfinite(seconds := float(headers.get(name, "")) * unit):
                return max(seconds, 0)
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(headers.get("Retry-After", ""))
        return max(date.replace(tzinfo=date.tzinfo or UTC).timestamp() - now, 0)
    return 0


def _refusal(endpoint: Endpoint, response: httpx.Response) -> MemlensError:
    body = b""
    with suppress(httpx.HTTPError):
        for chunk in response.iter_bytes():
            if len(body := body + chunk) > _LONGEST_ERROR:
                break
    error = body.decode("utf-8", "replace") or response.headers.get("Location")
    with suppress(ValueError, RecursionError):
        error = json.loads(body)
    kind = RequestFailed if response.status_code in _ABOUT_ONE_REQUEST else MemlensError
    cause = complaint(endpoint, error or response.reason_phrase)
    return kind("endpoint.status", url=endpoint.address, status=response.status_code, cause=cause)


def _failure(endpoint: Endpoint, error: Exception) -> MemlensError:
    if isinstance(error, httpx.ReadTimeout | httpx.WriteTimeout):
        return _too_late(endpoint)
    if isinstance(error, httpx.ReadError | httpx.RemoteProtocolError):
        return RequestFailed("endpoint.cut_off", url=endpoint.address)
    cause = complaint(endpoint, str(error))
    return MemlensError("endpoint.unreachable", url=endpoint.address, cause=cause)


def _too_late(endpoint: Endpoint) -> RequestFailed:
    return RequestFailed("endpoint.timeout", url=endpoint.address, seconds=endpoint.timeout)
