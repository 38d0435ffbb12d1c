"""The prompt: what the agent surely sees, what a search adds, and the files that always load."""

from rich.text import Text

from memlens.tui.panes.flags import Flags
from memlens.tui.panes.hits import notice, short
from memlens.tui.question import Answered
from memlens.tui.row import Later, Row
from memlens.tui.text import styled
from memlens.words import say
from memlens_core.values import Lead, LoadedFile, Prompt, PromptLine, plain


def prompt_rows(answer: Answered, flags: Flags, searches: bool) -> list[Row]:
    prompt = answer.prompt
    if not answer.question.text:
        parts = [recalled_rows(prompt, flags)] if prompt.sections else []
    elif not prompt.loaded:
        parts = [recalled_rows(prompt, flags)]
    else:
        surely = [_placed(line, flags) for line in answer.loaded_lines.lines]
        parts = [[_title("prompt.surely"), *(surely or [notice(say("prompt.nothing_loaded"))])]]
        parts += [_lead(lead, flags) for lead in answer.loaded_lines.leads]
        if searches:
            parts.append(
                [_title("prompt.searched", _tokens(prompt)), *recalled_rows(prompt, flags)]
            )
        else:
            title = styled((say("prompt.not_searched"), "dim"))
            parts.append([Row(title, children=recalled_rows(prompt, flags), shy=True)])
    if prompt.loaded:
        parts.append([_title("prompt.files"), *(_file_row(file, flags) for file in prompt.loaded)])
    if answer.total and answer.total[0] > answer.total[1] / 2:  # far from the limit, it is no news
        parts[-1].append(
            Row(styled((say("ui.total"), "dim")), tail=_room(*answer.total, "characters"))
        )
    return [row for part in parts for row in (Row(""), *part)][1:] or [notice(say("ui.start"))]


def prompt_subtitle(prompt: Prompt) -> str:
    """Where there are always-loaded files, the budget stands beside the part that it limits."""
    return "" if prompt.loaded or not prompt.sections else _tokens(prompt).plain


def _title(code: str, tail: Text | None = None) -> Row:
    return Row(styled((say(code), "accent")), tail=tail, wrap=True)


def _tokens(prompt: Prompt) -> Text:
    return styled(
        (say("prompt.tokens", used=f"{prompt.estimated:,}", limit=f"{prompt.limit:,}"), "dim")
    )


def recalled_rows(prompt: Prompt, flags: Flags) -> list[Row]:
    rows: list[Row] = []
    for label, lines in prompt.blocks.items():
        rows += [Row(styled((f"## {label}", "title"))), *(_row(line, flags) for line in lines)]
    if prompt.dropped:
        rows.append(notice(say("prompt.dropped"), "warn"))
        rows += [_row(line, flags, "dim") for section in prompt.dropped for line in section.lines]
    return rows or [notice(say("search.no_match"))]


def _lead(lead: Lead, flags: Flags) -> list[Row]:
    name = lead.path.rpartition("/")[2]
    if lead.pointer:
        opening = [_title("prompt.index_line"), _row(lead.pointer, flags)]
        opening.append(notice(say("prompt.leads_to", path=name), "accent"))
    else:
        opening = [notice(say("prompt.no_pointer", path=name), "warn")]
    return [*opening, *(_placed(line, flags) for line in lead.lines)]


def _row(line: PromptLine, flags: Flags, tone: str = "") -> Row:
    text = styled((line.text, tone))
    return Row(text, line.span, tail=flags.sign(line.span), wrap=not tone, hang=2)


def _placed(line: PromptLine, flags: Flags) -> Row:
    place = short(line.span).rpartition("/")[2] if line.span else ""
    text = styled("- ", plain(line.text[:400]), (f"  {place}", "dim"))
    return Row(text, line.span, tail=flags.sign(line.span), wrap=True, hang=2)


def _file_row(file: LoadedFile, flags: Flags) -> Row:
    signs = ("⚠ " if flags.in_file(file.path) else "") + ("⊘ " if file.cut else "")
    tail = styled((signs, "warn"), _room(file.used, file.limit, file.unit))
    lines = Later(lambda: _file_lines(file, flags), lambda span: span.path == file.path)
    return Row(
        styled(file.path), tail=tail, children=lines if file.lines or file.cut else (), shy=True
    )


def _file_lines(file: LoadedFile, flags: Flags) -> list[Row]:
    lines = [
        Row(line.text.expandtabs(2), line.span, tail=flags.sign(line.span)) for line in file.lines
    ]
    for cut in file.cut:
        text = styled((say("ui.cut", first=cut.line, last=cut.end_line), "warn"))
        after = sum(1 for row in lines if row.span and row.span.line < cut.line)
        lines.insert(after, Row(text, cut))
    return lines


def _room(used: int, limit: int | None, unit: str) -> Text:
    size = f"{used:,}/{limit:,}" if limit else f"{used:,}"
    return styled((f"{size} {say(f'why.unit_{unit}')}", "dim"))
