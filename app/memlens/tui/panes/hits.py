"""Rows for hits, suspects, problems and files."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from rich.text import Text

from memlens.tui.fitting import fitted
from memlens.tui.panes.flags import SIGNS, TONES, Flags
from memlens.tui.row import Later, Row
from memlens.tui.text import matched, styled
from memlens.words import say, word
from memlens_core.values import (
    ContextPack,
    Finding,
    Hit,
    Message,
    Passage,
    Span,
    Suspect,
    is_day,
    plain,
)

_STANCES = {"disagrees": ("✗", "bad"), "related": ("·", "dim"), "agrees": ("✓", "good")}
_UNFOLDED = 2
_FEW_PROBLEMS = 5
_MOST_PROBLEMS = 300
_MOST_COPIES = 500
_LONGEST_NAME = 14


def notice(text: str, tone: str = "dim") -> Row:
    return Row(styled((text, tone)), wrap=True)


def short(span: Span) -> str:
    return (str(span) if span.line else span.path).removeprefix("memory/")


def score(value: float) -> str:
    return f"{value:.2f}".removeprefix("0") if value < 0.995 else f"{value:.1f}"


def about(passage: Passage, date: str | None = None) -> str:
    """Its role, date and heading."""
    titles = [title for title in passage.context if not is_day(title)]
    date = date or passage.date
    named = date and date in passage.span.path  # the file's name says it already
    parts = say(f"replay.role_{passage.role}"), "" if named else date, *titles[-1:]
    return " · ".join(filter(None, parts))


def similar_hits(pack: ContextPack) -> list[tuple[Hit, float]]:
    """By meaning where there is a model, and by wording for the rest."""
    best: dict[Span, tuple[Hit, float]] = {}
    for hit in (*pack.fuzzy_chunks, *pack.vector_chunks):
        best[hit.span] = hit, max(hit.channels.get("vector", 0), hit.channels.get("fuzzy", 0))
    return sorted(best.values(), key=lambda pair: -pair[1])


@dataclass(frozen=True, slots=True)
class HitRows:
    flags: Flags
    dates: Mapping[Span, str]
    """Those of the beliefs that do not date themselves."""
    scored: bool
    """Whether there is room for each channel's score."""

    def keyword(self, pack: ContextPack) -> list[Row]:
        rows = [self._row(hit, pack.terms, Text()) for hit in pack.keyword_chunks]
        return rows or [notice(say("search.no_match"))]

    def similar(self, pack: ContextPack, fuzzy_only: Message | None) -> list[Row]:
        """What the Keyword pane lists too is a dim line, so that what it missed stands out."""
        rows = [
            Row(styled("◆ ", (f"{score(m.score)} ", "accent"), m.entity.name), m.entity.span)
            for m in pack.similar_entities
        ]
        listed = {span for hit in pack.keyword_chunks for span in (hit.span, *hit.copies)}
        rows += [
            (self._repeated if hit.span in listed else self._missed)(hit, score(likeness))
            for hit, likeness in similar_hits(pack)
        ]
        why = [notice(say("semantic.fuzzy_only", reason=fuzzy_only))] if fuzzy_only else []
        return why + (rows or [notice(say("search.no_match"))])

    def _missed(self, hit: Hit, likeness: str) -> Row:
        return self._row(hit, (), styled(("+ ", "good"), (f"{likeness} ", "accent")))

    def _repeated(self, hit: Hit, likeness: str) -> Row:
        return Row(
            lambda: styled((f"  {likeness} {plain(hit.passage.text[:1000])}", "dim")),
            hit.span,
            tail=lambda: self.flags.sign(hit.span),
            hang=6,
        )

    def suspects(self, suspects: Sequence[Suspect]) -> list[Row]:
        """The evidence stands straight after the beliefs that disagree, and history is folded."""
        against = [s for s in suspects if s.stance == "disagrees"]
        history = [s for s in against if s.hit.passage.role != "belief"]
        history = history if len(history) > _UNFOLDED else []
        evidence = [self._suspect(s) for s in suspects if s.stance == "agrees"]
        if history:
            title = styled((say("locate.history", count=len(history)), "dim"))
            evidence.append(Row(title, children=list(map(self._suspect, history)), shy=True))
        rest = [s for s in suspects if s.stance != "agrees" and s not in history]
        leading = max(len([*takewhile(against.__contains__, rest)]), _UNFOLDED + 1)
        rows = list(map(self._suspect, rest))
        return [*rows[:leading], *evidence, *rows[leading:]] or [notice(say("search.no_match"))]

    def _suspect(self, suspect: Suspect) -> Row:
        sign, tone = _STANCES[suspect.stance]
        if len(suspect.folded) > 1:
            notes = [self._row(hit, (), Text()) for hit in suspect.folded]
            return Row(styled((f"{sign} {word(suspect.reason)}", tone)), children=notes, shy=True)
        why = None if suspect.reason.code == "locate.related" else (word(suspect.reason), tone)
        return self._row(suspect.hit, (), styled((f"{sign} ", tone)), why)

    def _row(
        self, hit: Hit, terms: Collection[str], lead: Text, why: tuple[str, str] | None = None
    ) -> Row:
        before = (why, (" · ", "dim")) if why else ()
        return Row(
            lambda: styled(lead, matched(plain(hit.passage.text), terms)),
            hit.span,
            note=lambda: styled(" " * lead.cell_len, *before, (self._note(hit), "dim")),
            tail=lambda: self._tail(hit),
            children=self._places(hit) if hit.copies else (),
            hang=lead.cell_len,
        )

    def _note(self, hit: Hit) -> str:
        scores = (f"{say(f'why.stage_{name}')} {score(n)}" for name, n in hit.channels.items())
        parts = short(hit.span), about(hit.passage, self.dates.get(hit.span))
        return " · ".join((*parts, *self.flags.words(hit.span), *(scores if self.scored else ())))

    def _tail(self, hit: Hit) -> Text | None:
        count = styled((f"×{len(hit.copies) + 1}", "accent")) if hit.copies else None
        parts = [part for part in (count, self.flags.sign(hit.span, *hit.copies)) if part]
        return Text(" ").join(parts) if parts else None

    def _places(self, hit: Hit) -> Later:
        places = hit.span, *hit.copies[:_MOST_COPIES]
        return Later(
            lambda: [Row(short(span), span, tail=self.flags.sign(span)) for span in places],
            lambda span: any(map(span.overlaps, places)),
        )


def finding_row(finding: Finding, whole: bool = False) -> Row:
    tone = TONES[finding.severity]
    kind = f"{SIGNS[finding.severity]} {say(f'ui.kind_{finding.kind}')} "
    places = ", ".join(map(short, finding.locations[:3]))
    return Row(
        styled((kind, tone), word(finding.message)),
        finding.locations[0],
        note=styled("  ", (places, "dim")),
        wrap=whole,
        hang=2,
        value=finding,
    )


def problem_rows(findings: Sequence[Finding], checked: bool) -> list[Row]:
    if not findings:
        return [notice(say("ui.no_problems" if checked else "ui.checking"))]
    rest = len(findings) - _MOST_PROBLEMS
    more = [notice(say("ui.more", count=rest))] if rest > 0 else []
    if len(findings) <= _FEW_PROBLEMS:
        return [finding_row(finding, whole=True) for finding in findings]
    return [*map(_brief_row, findings[:_MOST_PROBLEMS]), *more]


def _brief_row(finding: Finding) -> Row:
    """One line. Under the cursor it wraps, and the source view names its folder."""
    span = finding.locations[0]
    place = short(Span.at(fitted(span.path.rpartition("/")[2], _LONGEST_NAME)[0], span.line))
    return replace(finding_row(finding), note=None, tail=styled((place, "dim")))


def file_rows(
    paths: Sequence[str], readers: Mapping[str, Sequence[str]], flags: Flags
) -> list[Row]:
    def row(path: str) -> Row:
        count = flags.in_file(path)
        text = styled(path, (f"  {', '.join(readers[path])}", "dim")) if path in readers else path
        return Row(text, Span.at(path, 1), tail=styled((f"⚠ {count}", "warn")) if count else None)

    ordered = sorted(paths, key=lambda path: "/" in path)
    return list(map(row, ordered)) or [notice(say("ui.no_files"))]
