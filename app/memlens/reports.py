"""Results as JSON, for the command line and the MCP server. These keys are a promise."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from memlens.words import word
from memlens_core import Workbench
from memlens_core.values import (
    Entity,
    EntityMatch,
    Finding,
    Hit,
    LoadedFile,
    Passage,
    Prompt,
    Relation,
    Span,
)

if TYPE_CHECKING:
    from memlens_core.values import Copy, Explanation, Proposal, ProposedEdit, Replay

Json = dict[str, Any]
_HIT_LISTS = ("keyword", "fuzzy", "vector", "entity", "graph", "fused")
_NO_TEXT = ("path", "workspace", "id", "proposal", "at", "date", "kind", "role", "outcome")
"""Keys whose values a program hands back or compares."""


def outgoing(value: Any, bench: Workbench | None, mask: Callable[[str], str]) -> Any:
    """Masked, and with each location noted, so that a fix of it goes to the line that was given."""
    if isinstance(value, dict):
        if bench and value.keys() >= {"path", "line", "end_line"} and value["path"]:
            bench.shown.note(Span(value["path"], value["line"], value["end_line"]))
        return {k: v if k in _NO_TEXT else outgoing(v, bench, mask) for k, v in value.items()}
    if isinstance(value, list | tuple):
        return [outgoing(item, bench, mask) for item in value]
    return mask(value) if isinstance(value, str) else value


def location(span: Span) -> Json:
    return {"path": span.path, "line": span.line, "end_line": span.end_line}


def date_of(bench: Workbench, passage: Passage) -> str | None:
    age = bench.history.age(passage)
    return age.date if age else None


def hit(bench: Workbench, found: Hit, loaded: Sequence[LoadedFile]) -> Json:
    return location(found.span) | {
        "text": found.passage.text,
        "score": round(found.score, 4),
        "role": found.passage.role,
        "date": date_of(bench, found.passage),
        "chunk_id": found.passage.chunk_id,
        "copies": list(map(location, found.copies)),
        "channels": {channel: round(score, 4) for channel, score in found.channels.items()},
        "never_loaded": any(file.cuts(found.span) for file in loaded),
    }


def entity(found: Entity) -> Json:
    return location(found.span) | {
        "entity_id": found.id,
        "name": found.name,
        "type": found.type,
        "inferred": found.guessed,
        "source": found.basis,
    }


def relation(found: Relation, ends: Mapping[str, Entity]) -> Json:
    """An end that nothing declares goes by its id."""
    first, second = (ends[end].name if end in ends else end for end in (found.source, found.target))
    kind = f"{found.type} NOT" if found.negated else found.type
    edge = {"from": first, "relation": kind, "to": second}
    return edge | location(found.span) | {"source": found.basis}


def _entity(match: EntityMatch) -> Json:
    return entity(match.entity) | {"score": round(match.score, 4)}


def search(bench: Workbench, query: str) -> Json:
    pack, loaded = bench.search(query), bench.agent.always_loaded()
    return {
        "query": pack.query,
        "semantic": pack.semantic,
        "matched_entities": [_entity(match) for match in pack.matched_entities],
        "expanded_entities": [_entity(match) for match in pack.expanded_entities],
    } | {
        f"{name}_chunks": [hit(bench, found, loaded) for found in getattr(pack, f"{name}_chunks")]
        for name in _HIT_LISTS
    }


def prompt(assembled: Prompt, semantic: bool) -> Json:
    sections, dropped = (
        [
            {
                "label": section.label,
                "priority": section.priority,
                "content": section.content,
                "locations": [line.span and location(line.span) for line in section.lines],
            }
            for section in group
        ]
        for group in (assembled.sections, assembled.dropped)
    )
    return {
        "semantic": semantic,
        "rendered": assembled.rendered,
        "sections": sections,
        "dropped": dropped,
        "token_usage": {"estimated": assembled.estimated, "limit": assembled.limit},
        "always_loaded": [
            {
                "path": file.path,
                "content": "\n".join(line.text for line in file.lines),
                "used": file.used,
                "limit": file.limit,
                "unit": file.unit,
                "never_loaded": list(map(location, file.cut)),
            }
            for file in assembled.loaded
        ],
    }


def locate(bench: Workbench, statement: str) -> Json:
    loaded = bench.agent.always_loaded()
    suspects = [
        hit(bench, suspect.hit, loaded) | {"stance": suspect.stance, "reason": word(suspect.reason)}
        for suspect in bench.recall.locate(statement)
    ]
    return {"query": statement, "semantic": bench.semantic.ready, "suspects": suspects}


def why(story: Explanation, semantic: bool) -> Json:
    stages = [
        {
            "stage": stage.name,
            "passed": stage.passed,
            "rank": stage.rank,
            "score": None if stage.score is None else round(stage.score, 4),
            "detail": word(stage.detail),
        }
        for stage in story.stages
    ]
    verdict = word(story.verdict)
    return {
        "semantic": semantic,
        "in_prompt": story.in_prompt,
        "stages": stages,
        "verdict": verdict,
    }


def finding(found: Finding) -> Json:
    return {
        "id": found.id,
        "kind": found.kind,
        "severity": found.severity,
        "message": word(found.message),
        "locations": list(map(location, found.locations)),
    }


def check(findings: Sequence[Finding], semantic: bool) -> Json:
    return {"semantic": semantic, "findings": list(map(finding, findings))}


def reason(edit: ProposedEdit) -> str:
    return (
        f"{word(edit.finding.message)} ({word(edit.reason)})" if edit.finding else word(edit.reason)
    )


def proposal(name: str, offered: Proposal, *, is_read: bool) -> Json:
    edits = [
        location(edit.span)
        | {"old": edit.old, "new": edit.new, "role": edit.passage.role}
        | {"ticked": edit.ticked, "reason": reason(edit)}
        for edit in offered.edits
    ]
    return {"proposal": name, "edits": edits, "read": is_read}


def _copy(copy: Copy, replay: Replay) -> Json:
    ticked = copy.is_ticked(replay.because)
    return location(copy.span) | {"role": copy.passage.role, "ticked": ticked}


def fix(replay: Replay, *, written: bool) -> Json:
    prompts = {"before": replay.before.prompt.whole, "after": replay.after.prompt.whole}
    return {
        "semantic": replay.after.pack.semantic,
        "written": written,
        "diff": replay.change.diff,
        "warnings": list(map(finding, replay.change.warnings)),
        "outcome": replay.outcome,
        "unreached": replay.unreached and word(replay.unreached),
        "because": replay.because,
        "copies": [_copy(copy, replay) for copy in replay.copies],
        "related": [location(passage.span) for passage in replay.related],
        "unread": list(replay.unread_files),
        "remains": [location(c.span) for c in replay.remains] if replay.before.pack.query else None,
        "replay": prompts if replay.before.pack.query else None,
    }


def offered(bench: Workbench, found: Proposal) -> Json:
    """It is kept, to be applied by its id."""
    return proposal(bench.proposals.keep(found), found, is_read=bench.proposals.is_read(found))
