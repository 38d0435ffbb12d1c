"""The story of one line for one query, stage by stage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memlens_core.hosts.base import ExtraLoad
from memlens_core.index import Index
from memlens_core.model import SUPPORTING, Hit, MemlensError, Message, Prompt, PromptLine, Span
from memlens_core.search.channels import Ranking
from memlens_core.text import split_lines


@dataclass(frozen=True, slots=True)
class Stage:
    name: str
    passed: bool
    detail: Message
    rank: int | None = None
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Explanation:
    span: Span
    text: str
    in_prompt: bool
    stages: tuple[Stage, ...]
    verdict: Message


def explain(
    index: Index, ranking: Ranking, prompt: Prompt, span: Span, extra_loads: Sequence[ExtraLoad]
) -> Explanation:
    passage, document = index.passage_at(span), index.document(span.path)
    lines = split_lines(document.text) if document else []
    if lines and not 0 < span.line <= len(lines):
        raise MemlensError("edit.no_such_line", at=span, count=len(lines))
    when = next(
        (extra_load.when for extra_load in extra_loads if extra_load.span.overlaps(span)), None
    )
    host = _host_stage(prompt, span, when) if lines and lines[span.line - 1].strip() else None
    hosted = (host,) if host else ()
    loaded = bool(host and host.passed)
    if passage is None:
        skipped = _why_skipped(index, span)
        verdict = (
            Message("why.verdict_loaded_only")
            if loaded
            else Message("why.verdict_skipped", cause=skipped)
        )
        return Explanation(span, "", loaded, (Stage("index", False, skipped), *hosted), verdict)

    span = passage.span
    channels = list(_channel_stages(ranking, span))
    fused = _ranked("fused", ranking.fused, span)
    hit = ranking.fused[fused.rank - 1] if fused.rank else None
    budget = _budget_stage(prompt, hit.span if hit else span)
    stages = (Stage("index", True, Message("why.indexed")), *channels, fused, budget, *hosted)

    finders = [Message(f"why.stage_{stage.name}") for stage in channels if stage.passed]
    if budget.passed and hit:
        copy = hit.span != span
        verdict = Message(
            "why.verdict_copy" if copy else "why.verdict_kept",
            by=finders,
            rank=fused.rank,
            at=hit.span,
        )
    elif budget.passed:
        verdict = Message("why.verdict_carried", section=budget.detail.params["section"])
    elif loaded:
        verdict = Message("why.verdict_loaded_only")
    elif budget.detail.code == "why.dropped":
        verdict = Message("why.verdict_dropped", limit=prompt.limit)
    elif hit:
        structure = passage.kind in ("meta", "heading", "label")
        verdict = Message(
            "why.verdict_structure" if structure else "why.verdict_low", rank=fused.rank
        )
    else:
        verdict = Message("why.verdict_unfound")
    if host and not host.passed:
        verdict = (
            Message("why.verdict_at_times", when=when, verdict=verdict)
            if when
            else Message("why.verdict_never_loaded", verdict=verdict)
        )
    return Explanation(span, passage.text, budget.passed or loaded, stages, verdict)


def _why_skipped(index: Index, span: Span) -> Message:
    document = index.document(span.path)
    for finding in (*index.skipped, *(document.faults if document else ())):
        at = finding.locations[0]
        if at.path == span.path and (at.overlaps(span) or not document or not document.passages):
            return finding.message
    return Message("why.no_text" if document else "why.not_memory")


def _channel_stages(ranking: Ranking, span: Span) -> Iterator[Stage]:
    for channel, hits in ranking.channels.items():
        if channel == "vector" and not ranking.pack.semantic:
            yield Stage(channel, False, Message("why.semantic_off"))
        else:
            yield _ranked(channel, hits, span)


def _ranked(name: str, hits: Sequence[Hit], span: Span) -> Stage:
    for rank, hit in enumerate(hits, 1):
        if hit.covers(span):
            score = next((s for channel, s in hit.channels.items() if channel == name), hit.score)
            detail = Message("why.ranked", rank=rank, of=len(hits), score=f"{score:.2f}")
            return Stage(name, True, detail, rank, score)
    return Stage(name, False, Message("why.unranked"))


def _holds(lines: Sequence[PromptLine], span: Span) -> bool:
    return any(line.span and line.span.overlaps(span) for line in lines)


def _budget_stage(prompt: Prompt, span: Span) -> Stage:
    fates = [
        *(("why.kept", s) for s in prompt.sections),
        *(("why.dropped", s) for s in prompt.dropped),
    ]
    # The line's own text counts before an entity or an edge that leads to it.
    for code, section in sorted(fates, key=lambda fate: fate[1].label != SUPPORTING):
        if _holds(section.lines, span):
            detail = Message(code, section=section.label, priority=section.priority)
            return Stage("budget", code == "why.kept", detail)
    return Stage("budget", False, Message("why.not_offered"))


def _host_stage(prompt: Prompt, span: Span, when: Message | None) -> Stage | None:
    cutting = next((file for file in prompt.loaded if file.cuts(span)), None)
    if not cutting and any(_holds(file.lines, span) for file in prompt.loaded):
        return Stage("host", True, Message("why.always_loaded"))
    if when:
        return Stage("host", False, Message("why.at_times", when=when))
    if cutting:
        unit = Message(f"why.unit_{cutting.unit}")
        return Stage("host", False, Message("why.never_loaded", limit=cutting.limit, unit=unit))
    return None
