"""What OpenClaw adds to some turns with no search: triggered entries, and the latest notes."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import accumulate
from typing import Any

from memlens_core.hosts.base import ExtraLoad
from memlens_core.hosts.config import value_at
from memlens_core.hosts.openclaw.agent import Agent
from memlens_core.hosts.openclaw.bootstrap import units
from memlens_core.hosts.openclaw.projects import CURATED
from memlens_core.index import Index
from memlens_core.model import Message, Span
from memlens_core.text import split_lines

_TRIGGER = re.compile(r"<!--\s*trigger\s*:(.*?)-->", re.I)
_MOST_DAYS = 14
_NOTES_A_DAY = 5
_FRAME = len("[Untrusted daily memory: ]\nBEGIN_QUOTED_NOTES\n```text\n\n```\nEND_QUOTED_NOTES")


def triggered(index: Index, agent: Agent | None) -> Iterator[ExtraLoad]:
    """These come from its index, so even a line that the cut loses can reach a turn."""
    for path in CURATED if not agent or _heeds_triggers(agent) else ():
        for number, line in enumerate(split_lines(index.text(path)), 1):
            phrases = ",".join(_TRIGGER.findall(line)).strip()
            if phrases and line.rstrip().endswith("-->"):
                yield ExtraLoad(Span.at(path, number), Message("host.on_trigger", phrases=phrases))


def _heeds_triggers(agent: Agent) -> bool:
    """That is the work of its Active Memory plugin, which is off by default."""
    plugin = value_at(agent.config, dict, "plugins", "entries", "active-memory") or {}
    off = False in (plugin.get("enabled"), value_at(plugin, bool, "config", "enabled"))
    return not off and agent.id in (value_at(plugin, list, "config", "agents") or ())


def at_startup(index: Index, options: Any, today: date) -> Iterator[ExtraLoad]:
    """`options` is `startupContext`. A day's further notes go by name, for want of their times."""
    if value_at(options, bool, "enabled") is False:
        return
    each = value_at(options, int, "maxFileChars") or 1200
    room = value_at(options, int, "maxTotalChars") or 2800
    for back in range(min(value_at(options, int, "dailyMemoryDays") or 2, _MOST_DAYS)):
        day = re.compile(rf"memory/{today - timedelta(back)}(?:-[^/]*)?\.md")
        for path in sorted(filter(day.fullmatch, index.paths()), reverse=True)[:_NOTES_A_DAY]:
            text = units(index.text(path).rstrip())
            size = min(len(text), each, room - _FRAME - len(path))
            if size > 0:
                ends = accumulate(len(line) + 1 for line in split_lines(text))
                last = 1 + sum(end < size for end in ends)
                yield ExtraLoad(Span(path, 1, last), Message("host.on_startup"))
                room -= size + _FRAME + len(path)
