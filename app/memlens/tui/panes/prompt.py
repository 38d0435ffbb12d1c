"""The prompt: what the query recalls, what the budget cut, and what the agent always loads."""

from rich.text import Text

from memlens.tui.panes.flags import Flags
from memlens.tui.panes.hits import notice
from memlens.tui.row import Row
from memlens.tui.text import styled
from memlens.words import say
from memlens_core.values import LoadedFile, Prompt, PromptLine


def prompt_rows(
    prompt: Prompt, flags: Flags, asked: bool, total: tuple[int, int] | None = None
) -> list[Row]:
    rows = [notice(say("ui.recalled"))] if asked and prompt.loaded else []
    for label, lines in prompt.blocks.items():
        rows += [Row(styled((f"## {label}", "title"))), *(_row(line, flags) for line in lines)]
    if not prompt.sections and not prompt.dropped:
        rows.append(notice(say("search.no_match" if asked else "ui.start")))
    if prompt.dropped:
        rows += [Row(""), notice(say("ui.dropped"), "warn")]
        rows += [_row(line, flags, "dim") for section in prompt.dropped for line in section.lines]
    if prompt.loaded:
        rows += [Row(""), notice(say("ui.always_loaded"))]
        rows += [_file_row(file, flags) for file in prompt.loaded]
    if total and total[0] > total[1] / 2:  # far from the limit, the sum tells nothing
        rows.append(Row(styled((say("ui.total"), "dim")), tail=_room(*total, "characters")))
    return rows


def _row(line: PromptLine, flags: Flags, tone: str = "") -> Row:
    text = styled((line.text, tone))
    return Row(text, line.span, tail=flags.sign(line.span), wrap=not tone, hang=2)


def _file_row(file: LoadedFile, flags: Flags) -> Row:
    lines = [
        Row(line.text.expandtabs(2), line.span, tail=flags.sign(line.span)) for line in file.lines
    ]
    for cut in file.cut:
        text = styled((say("ui.cut", first=cut.line, last=cut.end_line), "warn"))
        after = sum(1 for row in lines if row.span and row.span.line < cut.line)
        lines.insert(after, Row(text, cut))
    signs = ("⚠ " if flags.in_file(file.path) else "") + ("⊘ " if file.cut else "")
    tail = styled((signs, "warn"), _room(file.used, file.limit, file.unit))
    return Row(styled(file.path), tail=tail, children=lines)


def _room(used: int, limit: int | None, unit: str) -> Text:
    size = f"{used:,}/{limit:,}" if limit else f"{used:,}"
    return styled((f"{size} {say(f'why.unit_{unit}')}", "dim"))
