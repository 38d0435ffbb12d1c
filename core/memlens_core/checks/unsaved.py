"""`unsaved`: the owner lately said "remember…", and the agent wrote nothing."""

from collections.abc import Iterator

from memlens_core.checks.check import Check, Context
from memlens_core.hosts.loading import top_of
from memlens_core.model import Finding, MemlensError, Message, finding_id

_DAYS = 14


def find(context: Context) -> Iterator[Finding]:
    index, host = context.index, context.host
    try:
        requests = context.archive.unsaved(index, _DAYS) if host.converses else []
    except MemlensError:  # `turns` says why its conversations cannot be read
        return
    for turn, words in requests:
        path, date = host.notebook(index), f"{turn.at.astimezone():%Y-%m-%d}"
        message = Message("check.unsaved", text=words, words=words, date=date, path=path)
        at = top_of(index, path)
        yield Finding(finding_id("unsaved", turn.id), "unsaved", "warning", message, (at,))


CHECK = Check("unsaved", {"unsaved": 0.7}, ("check.unsaved",), find)
