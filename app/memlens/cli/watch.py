"""install and digest."""

from pathlib import Path

import click

from memlens import reports
from memlens.cli.common import json_option, semantic_option, unread_workbench, workspace_option
from memlens.cli.consent import agrees, yes_option
from memlens.cli.output import emit, outgoing, show
from memlens.cli.usage import Command
from memlens.news import changed, first_of, warnings
from memlens.plugins import install
from memlens.words import home_relative, say, word
from memlens_core import MemlensError, Workbench
from memlens_core.values import Bulletin, Mode
from memlens_core.workbench.machine import agent_workspaces, candidate_workspaces
from memlens_core.workbench.plugins import plugin_place

_WARNINGS, _CHANGES = 4, 8
_SILENCE = "NO_REPLY"
"""OpenClaw posts nothing for a job that prints only this."""
audit_option = click.option("--audit", type=click.IntRange(min=2000), metavar="TOKENS")


@click.command("install", cls=Command)
@click.argument("agent", metavar="AGENT", type=click.Choice(install.AGENTS))
@click.option("--remove", is_flag=True)
@click.option("--digest-to", "to", metavar="CHANNEL:ID")
@audit_option
@yes_option
@workspace_option
def install_command(
    agent: str, remove: bool, to: str | None, audit: int | None, yes: bool, workspace: Path | None
) -> int:
    place = plugin_place(agent, workspace)
    if (to or audit) and (remove or not place.agent or ":" not in (to or place.owners_chat or "")):
        raise MemlensError("install.bad_digest")
    if remove and not install.is_installed(place):
        show(say("install.absent", agent=place.label))
        return 0
    removes = "install.removes_job" if install.is_scheduled(place) else "install.removes"
    for line in [say(removes, folder=place.folder)] if remove else install.what_changes(place):
        show(line)
    if not (yes or agrees(say("install.confirm"))):
        return 1
    install.remove(place) if remove else install.install(place)
    show(say("install.removed" if remove else f"install.done_{agent}"), bold=True)
    if remove or not place.agent:
        return 0
    if place.obstacle:
        show(f"⚠ {word(place.obstacle)}", fg="yellow")
    # --yes alone never starts sending memory to a chat.
    chat = to or place.owners_chat
    if chat and (to or audit or (not yes and agrees(say("install.confirm_digest", to=chat)))):
        if audit:
            _agree_to_audit(Workbench(place.agent.workspace), audit, yes)
        install.schedule(place, chat, audit or 0)
        show(say("install.scheduled", to=chat))
    elif not install.is_scheduled(place):
        show(say("install.how_to_schedule"), dim=True)
    return 0


@click.command("digest", cls=Command)
@click.option("--chat", is_flag=True)
@audit_option
@yes_option
@workspace_option
@semantic_option
@json_option
def digest_command(
    chat: bool, audit: int | None, yes: bool, workspace: Path | None, semantic: Mode, as_json: bool
) -> int:
    found = [("", workspace)] if workspace else [*candidate_workspaces(), *agent_workspaces()]
    listed, shared, status = [], set[str](), 0
    for root in dict.fromkeys(path for _, path in found):
        try:
            bench = unread_workbench(root, semantic)
            bench.files.sync()
            if audit:
                _agree_to_audit(bench, audit, yes)
                yes = True
            problems = bench.audit.within(audit) if audit else []
            news = bench.news.digest()
        except MemlensError as error:
            if workspace:
                raise
            show(f"{root}: {word(error.message)}", err=True)
            status = 2
            continue
        lines = _lines(bench, news, shared) + [f"⚠ {word(problem)}" for problem in problems[:1]]
        if lines:
            listed.append(outgoing(_report(bench, news)))
        if lines and not as_json:
            show("\n" * (len(listed) > 1) + f"memlens · {home_relative(bench.root)}", bold=True)
            show("\n".join(lines))
        bench.news.told(news)
    if as_json:
        emit({"workspaces": listed}, is_outgoing=True)
    elif chat and not listed:
        show(_SILENCE)
    return status or int(bool(listed) and not chat)


def _agree_to_audit(bench: Workbench, tokens: int, yes: bool) -> None:
    model, to = bench.audit.recipient
    if not (yes or agrees(say("install.confirm_audit", tokens=tokens, model=model, to=to))):
        raise click.exceptions.Exit(1)


def _lines(bench: Workbench, news: Bulletin, shared: set[str]) -> list[str]:
    """A change to the owner's own files, which many projects load, is in `shared` once told."""
    changes, path = [], ""
    for change in news.changes:
        line = changed(bench, change)
        if not (change.line.path.startswith("@claude/") and line in shared):
            changes.append(line if change.line.path == path else f"{change.line.path}\n{line}")
            path = change.line.path
        shared.add(line)
    return warnings(bench, news, _WARNINGS) + first_of(changes, _CHANGES)


def _report(bench: Workbench, news: Bulletin) -> reports.Json:
    changes = [
        {"kind": own.kind, "path": own.line.path, "line": own.now and own.now.line}
        | {"old": own.was and own.was.line.text, "new": own.now and own.now.text}
        for own in news.changes
    ]
    findings, failing = list(map(reports.finding, news.findings)), list(map(word, news.failing))
    return {"path": str(bench.root), "changes": changes, "findings": findings, "failing": failing}
