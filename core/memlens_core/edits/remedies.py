"""The edits that would clear each finding. Only those that need no judgement are ticked."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from memlens_core.edits.anchor import Anchor
from memlens_core.edits.draft import Draft
from memlens_core.edits.proposal import ProposedEdit, passage_at
from memlens_core.edits.swaps import restated
from memlens_core.graph.statements import clauses
from memlens_core.hosts.claude.strays import not_brought
from memlens_core.hosts.openclaw.promotion import MARKER
from memlens_core.index import Index
from memlens_core.model import CONFLICTS, Finding, Message, Span
from memlens_core.text.secrets import MASK

_REDACTED = "[removed]"


def remedies(index: Index, finding: Finding, mask: Callable[[str], str]) -> Iterator[ProposedEdit]:
    """A finding with no remedy gives its line, for the person to word."""

    def offer(span: Span, new: str | None, why: str, *, ticked: bool = False) -> ProposedEdit:
        reason = Message(f"review.{why}")
        return ProposedEdit(span, passage_at(index, span), new, reason, ticked, finding=finding)

    params = finding.message.params
    places = [Anchor(s.path, s.line, s.end_line, index.data(s.path)) for s in finding.locations]
    if finding.message.code == "check.file_renamed":
        yield from (offer(span, span.source, "renamed", ticked=True) for span in places)
    elif finding.message.code == "check.scaffolding":
        for span in places:
            marker = span.to(max(span.line - 1, 1)).source.startswith(MARKER)
            yield offer(span.to(span.line - marker, span.end_line), "", "scaffolding", ticked=True)
    elif finding.message.code == "host.stranded":
        for path, lines in not_brought(index, params["folder"], params["to"]).items():
            edit = appended(index, path, "\n".join(lines), Message("review.bring"), ticked=True)
            yield replace(edit, finding=finding)
    elif finding.kind == "unsaved":
        edit = appended(
            index, params["path"], f"- {params['words']}", Message("review.never_saved")
        )
        yield replace(edit, finding=finding)
    elif finding.message.code == "check.twins":
        yield from (offer(span, None, "by_hand") for span in places)
    elif finding.kind == "secret":
        # The agent may need it, and it may stand nowhere else.
        redacted = mask(places[0].source).replace(MASK, _REDACTED)
        yield offer(places[0], redacted if redacted != places[0].source else None, "redact")
    elif finding.kind == "duplicate":
        fullest = max(places, key=lambda span: len(span.source))
        for span in (span for span in places if span != fullest):
            is_same = span.path == fullest.path and span.source.split() == fullest.source.split()
            yield offer(span, "", "duplicate", ticked=is_same and finding.severity != "hint")
    elif finding.message.code == "audit.superseded":
        yield offer(places[0], None, "by_hand")
        yield from (offer(span, None, "evidence") for span in places[1:2])
    elif finding.kind in CONFLICTS:
        sides = [passage_at(index, span) for span in places[:2]]
        for span, own, other in zip(places, sides, reversed(sides), strict=False):
            new = restated(index, own, other) if own.role == "belief" else None
            yield offer(
                span, new or "", "side" if new or not clauses(own.text)[1:] else "side_of_many"
            )
    else:
        yield offer(places[0], "" if finding.kind in ("expired", "junk") else None, "by_hand")


def appended(
    index: Index, path: str, text: str, reason: Message, *, ticked: bool = False
) -> ProposedEdit:
    """At the end of a file, which may be new."""
    end = Draft.at_end(index, path).span
    return ProposedEdit(end, passage_at(index, end), text, reason, ticked, adds=True)


def with_renames(edits: Sequence[ProposedEdit]) -> list[ProposedEdit]:
    """A line may name several paths and be reworded too. Its first ticked edit takes them all."""
    renames = [e for e in edits if e.finding and e.finding.message.code == "check.file_renamed"]
    kept: list[ProposedEdit] = []
    for edit in sorted(edits, key=lambda edit: edit in renames):
        if edit in renames and any(other.ticked and other.span == edit.span for other in kept):
            continue
        new = edit.new
        for own in renames:
            if own.finding and own.span == edit.span and new and edit.ticked:
                params = own.finding.message.params
                # Not where it is only the end of a longer path, such as the new one.
                whole = re.compile(rf"(?<![\w/.-]){re.escape(params['target'])}(?![\w/-])", re.A)
                new = params["new"].join(whole.split(new))
        is_change = new != edit.old
        kept.append(replace(edit, new=new) if is_change else replace(edit, new=None, ticked=False))
    order = {id(edit.finding): at for at, edit in enumerate(edits)}
    return sorted(kept, key=lambda edit: order[id(edit.finding)])
