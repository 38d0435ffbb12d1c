"""Rows for the agent's turns, and for one of them: its answer, its sources and what it had."""

from collections.abc import Sequence
from dataclasses import dataclass

from memlens.tui.panes.flags import Flags
from memlens.tui.panes.hits import about, notice, score, short
from memlens.tui.row import Row
from memlens.tui.text import matched, styled
from memlens.words import say, word
from memlens_core.values import Clue, Piece, PromptLine, Source, Traced, Turn, one_line, plain

_EXCERPT = 240
_MOST_LINES = 60


@dataclass(frozen=True, slots=True)
class Sentence:
    """A row's value. Empty, it stands for the whole answer."""

    text: str


def _excerpt(text: str) -> str:
    return one_line(text[: 2 * _EXCERPT])[:_EXCERPT]


def when(turn: Turn) -> str:
    return f"{turn.at.astimezone():%Y-%m-%d %H:%M}"


def turn_row(turn: Turn, terms: Sequence[str], tag: str = "") -> Row:
    sign = ("✗ ", "bad") if turn.correction else "  "
    return Row(
        styled(sign, matched(_excerpt(turn.question), terms)),
        note=styled("  ", (_excerpt(turn.answer or turn.deeds), "dim")),
        tail=styled((tag and f"{tag} · ", "accent"), (when(turn), "dim")),
        hang=2,
        value=turn,
    )


def exchange_rows(turn: Turn) -> list[Row]:
    def part(code: str, text: str, tone: str) -> list[Row]:
        lines = [line for line in text.split("\n") if line.strip()]
        rows = [notice(line, "") for line in lines[:_MOST_LINES]]
        rows += [notice("…")] if len(lines) > _MOST_LINES else []
        return [Row(""), notice(say(code), tone), *rows] if rows else []

    return [
        *part("turns.you", turn.question, "title"),
        *part("turns.did", "\n".join(_excerpt(str(call)) for call in turn.calls), "title"),
        *part("turns.agent", turn.answer, "title"),
        *part("turns.corrected", turn.correction, "warn"),
    ][1:]


def source_rows(traced: Traced, flags: Flags, key_to_read: str) -> list[Row]:
    """The cause and its remedy. Lines that are like the answer matter only if memory may be it."""
    blame = traced.blame
    rows = [notice(word(blame.verdict), "warn" if blame.cause == "unknown" else "accent")]
    is_open = blame.cause in ("memory", "unknown") and not blame.model
    if traced.remedy and traced.proposal:
        text = styled(("Enter ", "good"), word(traced.remedy))
        rows.append(
            Row(text, blame.clue.span if blame.clue else None, wrap=True, value=traced.proposal)
        )
    elif traced.remedy and not is_open:
        rows.append(notice(word(traced.remedy), ""))
    if blame.clue and not is_open:
        rows.append(_clue_row(blame.clue))
    if blame.rivals:
        rows += [notice(say("turns.rivals")), *map(_clue_row, blame.rivals)]
    if blame.cause in ("memory", "unknown"):
        named = blame.clue.span if blame.clue and not is_open else None
        sources = (source for source in traced.trace.sources if source.hit.span != named)
        rows += [_source_row(source, traced.trace.terms, flags) for source in sources]
    if is_open and key_to_read:
        rows.insert(
            len(rows) if blame.cause == "memory" else 1,
            notice(say("turns.key_to_read", key=key_to_read)),
        )
    return rows


def _clue_row(clue: Clue) -> Row:
    place = short(clue.span) if clue.span else " · ".join(filter(None, (clue.path, clue.date)))
    return Row(styled(plain(clue.text)), clue.span, note=styled((place, "dim")))


def _source_row(source: Source, terms: frozenset[str], flags: Flags) -> Row:
    hit = source.hit
    span = None if source.gone else hit.span
    if span:
        place = f"{short(span)} · {about(hit.passage)}"
    else:
        place = say("turns.gone", path=hit.span.path) if hit.span.path else say("turns.old")
    note = " · ".join(filter(None, (place, source.how and say(f"turns.how_{source.how}"))))
    lead = f"{score(hit.score)} "
    return Row(
        styled(
            (lead, "accent" if source.likely else "dim"), matched(plain(hit.passage.text), terms)
        ),
        span,
        note=styled(" " * len(lead), (note, "dim")),
        tail=flags.sign(span),
        hang=len(lead),
    )


def answer_rows(traced: Traced, picked: str) -> list[Row]:
    def row(text: str, sentence: str) -> Row:
        sign = ("● ", "accent") if sentence == picked else ("○ ", "dim")
        return Row(styled(sign, text), wrap=True, hang=2, value=Sentence(sentence))

    rows = [row(say("turns.whole"), ""), *(row(text, text) for text in traced.sentences)]
    if traced.turn and traced.turn.correction:
        told = f"✗ {say('turns.corrected')} {_excerpt(traced.turn.correction)}"
        rows += [Row(""), notice(told, "warn")]
    return rows


def had_rows(traced: Traced, flags: Flags) -> list[Row]:
    """A file is open at the lines that the answer may have come from, and folded otherwise."""
    assert traced.had
    likely = {source.hit.span.path for source in traced.trace.sources if source.likely}
    rows: list[Row] = []
    for how in "loaded", "searched", "read":
        pieces = [piece for piece in traced.had.pieces if piece.how == how]
        others = [Row(styled((path, "dim"))) for path in traced.had.others if how == "read"]
        if pieces or others:
            rows += [Row(""), notice(say(f"turns.had_{how}"), "accent")]
        if any(piece.inferred for piece in pieces):
            rows.append(notice(say("turns.rebuilt")))
        query = ""
        for piece in pieces:
            if piece.query != query:
                rows.append(Row(styled((f"❯ {(query := piece.query)}", "title"))))
            rows.append(_piece_row(piece, flags, opened=piece.path in likely))
        if others:
            title = styled((say("turns.not_memory_files", count=len(others)), "dim"))
            rows.append(Row(title, children=others))
    return rows[1:] or [notice(say("turns.had_nothing"))]


def _piece_row(piece: Piece, flags: Flags, *, opened: bool) -> Row:
    def row(line: PromptLine) -> Row:
        changed = piece.path and not line.span
        tail = styled((say("turns.changed"), "warn")) if changed else flags.sign(line.span)
        return Row(line.text.expandtabs(2), line.span, tail=tail)

    lines = [row(line) for line in piece.lines if line.text.strip()]
    tail = styled((say("turns.lines", count=len(lines)), "dim"))
    return Row(styled(piece.path or say("turns.old")), tail=tail, children=lines, opened=opened)
