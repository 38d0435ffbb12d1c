"""Run OpenClaw's command line. Its reindex and search may call its embedding provider."""

import json
import os
import re
import subprocess
import tempfile
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from memlens_core import limits
from memlens_core.hosts.base import Answer, Recalled
from memlens_core.hosts.config import value_at
from memlens_core.hosts.openclaw.agent import Agent
from memlens_core.hosts.openclaw.discovery import home
from memlens_core.hosts.places import is_file, is_folder, real
from memlens_core.llm import programs
from memlens_core.llm.agents import openclaw_version
from memlens_core.llm.failures import RequestFailed, quoted
from memlens_core.model import MemlensError, Span
from memlens_core.settings import config_path

TIMEOUTS: dict[str, float] = {"memory index": 900, "agent": 660, "cron run": 660}
_SECONDS = 180
NO_DREAMING = {"entries": {"memory-core": {"config": {"dreaming": {"enabled": False}}}}}
_FIRST_DREAMING = (2026, 4)
_LOCKED = re.compile("Timed out waiting for memory workspace lock")
_LOCK_TRIES = 8
_LOCK_PAUSE = 1.0
"""Short, since OpenClaw itself waits for the lock at each try."""
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def find_program(command: Sequence[str]) -> Path:
    if not (found := programs.find(command)):
        raise MemlensError("host.no_program", command="".join(command[:1]), config=config_path())
    return found


class Command:
    def __init__(
        self, agent: Agent, command: Sequence[str], cancel: threading.Event | None
    ) -> None:
        self._agent = agent
        self._command = [str(find_program(command)), *command[1:]]
        self._cancel = cancel

    def reindex(self) -> str:
        return _last_words(self._run("memory index", f"--agent={self._agent.id}"))

    def search(self, query: str, name_of: Callable[[str], str]) -> Answer:
        if not query.strip() or len(query) > limits.QUERY_CHARACTERS:
            raise MemlensError("host.bad_query", limit=limits.QUERY_CHARACTERS)
        # Windows runs a .cmd file through its shell, whatever we ask for.
        shelled = self._command[0].lower().endswith((".cmd", ".bat"))
        query = re.sub(r'[\0\r\n"%!&|<>^]' if shelled else "\0", " ", query)
        options = f"--agent={self._agent.id}", f"--query={query}", "--json"
        with tempfile.TemporaryDirectory(prefix="memlens-") as scratch:
            quiet = {}
            if self._records_recalls():  # which would help the wrong line back into MEMORY.md
                quiet = self.overlaid(Path(scratch), {"plugins": NO_DREAMING})
            out = self._run("memory search", *options, **quiet)
        report = _report_in(out)
        try:
            hits = tuple(_hit(result, name_of) for result in report["results"])
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise MemlensError("host.bad_answer", text=_cause(out, "")) from error
        return Answer(hits, value_at(report, str, "warning") or "")

    def _records_recalls(self) -> bool:
        """The March release records none, and would refuse the setting that stops them."""
        if self._agent.release.dreams:
            return True
        version = openclaw_version(self._run("--version"))
        return not version or version[:2] >= _FIRST_DREAMING

    def overlaid(self, scratch: Path, settings: dict[str, Any]) -> dict[str, str]:
        """The variables with which one run has these settings over the user's own."""
        config = self._agent.config_path
        included = {"$include": str(config)} if is_file(config) else {}
        overlay = scratch / "openclaw.json"
        overlay.write_text(json.dumps(included | settings), "utf-8")
        roots = config.parent, real(config).parent, os.environ.get("OPENCLAW_INCLUDE_ROOTS")
        return {
            "OPENCLAW_CONFIG_PATH": str(overlay),
            "OPENCLAW_INCLUDE_ROOTS": os.pathsep.join(str(root) for root in roots if root),
        }

    def _run(self, action: str, *options: str, **variables: str) -> str:
        """A turn that has ended can hold the workspace's lock for a minute more."""
        tries = _LOCK_TRIES
        while (done := self.run_once(action, options, variables)).returncode:
            tries -= 1
            if not tries or not _LOCKED.search(done.stdout + done.stderr):
                raise failure(action, done)
            if (self._cancel or threading.Event()).wait(_LOCK_PAUSE):
                raise MemlensError("endpoint.cancelled")
        return done.stdout

    def run_once(
        self, action: str, options: Sequence[str], variables: dict[str, str], stdin: str = ""
    ) -> subprocess.CompletedProcess[str]:
        agent, seconds = self._agent, TIMEOUTS.get(action, _SECONDS)
        variables = agent.variables(agent.state, agent.config_path, agent.home) | variables
        # Not the current folder: OpenClaw would read a .env there, which may be a stranger's.
        folder = home() if is_folder(home()) else agent.state
        command = [*self._command, *action.split(), *options]
        try:
            return programs.run(command, variables, stdin, seconds, self._cancel, folder)
        except RequestFailed as error:  # whose advice is for the chat model
            raise MemlensError("host.timed_out", action=action, seconds=seconds) from error


def failure(action: str, done: subprocess.CompletedProcess[str]) -> MemlensError:
    cause = _cause(done.stdout, done.stderr)
    return MemlensError("host.failed", action=action, status=done.returncode, cause=cause)


def _hit(result: Any, name_of: Callable[[str], str]) -> Recalled:
    path, text, first = str(result["path"]), str(result["snippet"]), int(result["startLine"])
    transcript = result.get("source") == "sessions"
    # A file's final newline counts as a line of its last chunk.
    last = max(first, int(result["endLine"]) - text.endswith("\n"))
    span = Span(path if transcript else name_of(path), first, last)
    return Recalled(span, text.lstrip("\ufeff").rstrip(), float(result["score"]))


def _report_in(out: str) -> Any:
    """Plugins may log JSON of their own."""
    tables = (found for found in programs.json_in(out) if isinstance(found, dict))
    return next((table for table in tables if table.keys() & {"results", "error"}), None)


def _cause(out: str, err: str) -> str:
    report = _report_in(out)
    stated = value_at(report, str, "error", "message") or value_at(report, str, "error")
    stated = stated or value_at(next(programs.json_in(out), None), str, "run", "error")
    reason = re.search(r"Reason: (.+)", err)
    return _last_words(stated or (reason[1] if reason else err.strip() or out))


def _last_words(text: str) -> str:
    return quoted(_COLOUR.sub("", text), tail=True)
