"""Rows for hits, suspects, problems and files."""

from collections.abc import Collection, Sequence

from rich.text import Text

from memlens.tui.panes.flags import SIGNS, TONES, Flags
from memlens.tui.row import Row
from memlens.tui.text import matched, styled
from memlens.words import say, word
from memlens_core.values import ContextPack, Finding, Hit, Message, Span, Suspect, first_date, plain

_STANCES = {"disagrees": ("✗", "bad"), "related": ("·", "dim"), "agrees": ("✓", "good")}
_MOST_PROBLEMS = 300
_MOST_COPIES = 500


def notice(text: str, tone: str = "dim") -> Row:
    return Row(styled((text, tone)), wrap=True)


def short(span: Span) -> str:
    return str(span).removeprefix("memory/")


def score(value: float) -> str:
    return f"{value:.2f}".removeprefix("0") if value < 0.995 else f"{value:.1f}"


def hit_row(hit: Hit, flags: Flags, terms: Collection[str], lead: Text, note: str = "") -> Row:
    titles = [title for title in hit.passage.context if not first_date(title)]
    channels = " ".join(f"{say(f'ui.by_{name}')}{score(n)}" for name, n in hit.channels.items())
    about = [short(hit.span), note or channels, *flags.words(hit.span), *titles[-1:]]
    count = styled((f"×{len(hit.copies) + 1}", "accent")) if hit.copies else None
    tail = [part for part in (count, flags.sign(hit.span, *hit.copies)) if part]
    places = (hit.span, *hit.copies[:_MOST_COPIES]) if hit.copies else ()
    return Row(
        styled(lead, matched(plain(hit.passage.text), terms)),
        hit.span,
        note=styled(" " * lead.cell_len, (" · ".join(about), "dim")),
        tail=Text(" ").join(tail) if tail else None,
        children=[Row(styled(short(span)), span, tail=flags.sign(span)) for span in places],
        hang=lead.cell_len,
    )


def keyword_rows(pack: ContextPack, flags: Flags) -> list[Row]:
    rows = [hit_row(hit, flags, pack.terms, Text()) for hit in pack.keyword_chunks]
    return rows or [notice(say("search.no_match"))]


def similar_hits(pack: ContextPack) -> list[tuple[Hit, float]]:
    """By meaning where there is a model, and by wording for the rest."""
    best: dict[Span, tuple[Hit, float]] = {}
    for hit in (*pack.fuzzy_chunks, *pack.vector_chunks):
        best[hit.span] = hit, max(hit.channels.get("vector", 0), hit.channels.get("fuzzy", 0))
    return sorted(best.values(), key=lambda pair: -pair[1])


def similar_rows(pack: ContextPack, flags: Flags, fuzzy_only: Message | None) -> list[Row]:
    rows = [
        Row(styled((f"{score(m.score)} ", "accent"), "◆ ", m.entity.name), m.entity.span)
        for m in pack.similar_entities
    ]
    rows += [
        hit_row(hit, flags, (), styled((f"{score(likeness)} ", "accent")))
        for hit, likeness in similar_hits(pack)
    ]
    why = [notice(say("semantic.fuzzy_only", reason=fuzzy_only))] if fuzzy_only else []
    return why + (rows or [notice(say("search.no_match"))])


def suspect_rows(suspects: Sequence[Suspect], flags: Flags) -> list[Row]:
    rows = []
    for suspect in suspects:
        sign, tone = _STANCES[suspect.stance]
        lead = styled((f"{sign} {say(f'cli.stance_{suspect.stance}')}  ", tone))
        rows.append(hit_row(suspect.hit, flags, (), lead, word(suspect.reason)))
    return rows or [notice(say("search.no_match"))]


def finding_row(finding: Finding) -> Row:
    tone = TONES[finding.severity]
    kind = f"{SIGNS[finding.severity]} {say(f'ui.kind_{finding.kind}')} "
    places = ", ".join(map(short, finding.locations[:3]))
    return Row(
        styled((kind, tone), word(finding.message)),
        finding.locations[0],
        note=styled("  ", (places, "dim")),
        hang=2,
        value=finding,
    )


def problem_rows(findings: Sequence[Finding], checked: bool) -> list[Row]:
    if not findings:
        return [notice(say("ui.no_problems" if checked else "ui.checking"))]
    rest = len(findings) - _MOST_PROBLEMS
    more = [notice(say("ui.more", count=rest))] if rest > 0 else []
    return [*map(finding_row, findings[:_MOST_PROBLEMS]), *more]


def file_rows(paths: Sequence[str], flags: Flags) -> list[Row]:
    def row(path: str) -> Row:
        count = flags.in_file(path)
        return Row(path, Span.at(path, 1), tail=styled((f"⚠ {count}", "warn")) if count else None)

    ordered = sorted(paths, key=lambda path: "/" in path)
    return list(map(row, ordered)) or [notice(say("ui.no_files"))]
