"""The five panes, which share one answer and one selection."""

from __future__ import annotations

from textual import events
from textual.app import ComposeResult
from textual.containers import Grid, Vertical
from textual.widgets import Tab, Tabs

from memlens.tui.keys import key_of
from memlens.tui.panes import hits, turn
from memlens.tui.panes.flags import Flags
from memlens.tui.panes.graph import graph_rows, legend
from memlens.tui.panes.prompt import prompt_rows, prompt_subtitle
from memlens.tui.panes.source import between, window_rows
from memlens.tui.question import Answered, Found
from memlens.tui.row import Row
from memlens.tui.row_list import RowList
from memlens.words import say
from memlens_core import MemlensError, Workbench
from memlens_core.values import (
    CONFLICTS,
    GOOD_LIKENESS,
    Anchor,
    Anchoring,
    ContextPack,
    Span,
    blocks,
)

Contents = tuple[str, str, list[Row]]
"""A pane's title, subtitle and rows."""
TABBED = ("keyword", "similar", "graph", "prompt")
_SOURCE_WINDOW = 300
_WORTH_A_LOOK = 10
_FAIR_SHARE = 0.45


class Panes(Grid):
    BLANK = True  # it is all covered, and would be drawn at each keystroke


class Board(Vertical):
    BLANK = True

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self.answer: Answered | None = None
        self._ahead: tuple[ContextPack, Flags] | None = None
        """What the keyword pane was drawn from, while the rest of that answer is to come."""
        self.flags = Flags()
        self.checked = False
        self.selection: Span | None = None
        self._chosen = False
        """Whether the user made the selection, in which case it stays."""
        self._vacated: Span | None = None
        """Where the selected line stood, if it was deleted. The source view stays there."""
        self._range: tuple[Anchor, Span] | None = None
        """Where a range of the source view began, and where its cursor is."""
        self._current = "keyword"
        self._source: tuple[tuple[str, bytes | None], range] | None = None
        """The version of a file that the source view holds, and the lines that it serves."""
        self._signed = self.flags
        """Those that the source view's signs come from."""

    def compose(self) -> ComposeResult:
        tabs = Tabs(*(Tab(say(f"ui.pane_{name}"), id=f"tab-{name}") for name in TABBED))
        tabs.can_focus = False
        yield tabs
        with Panes():
            for name in "keyword", "similar", "prompt", "graph", "source":
                yield RowList(name, say(f"ui.pane_{name}"))

    def pane(self, name: str) -> RowList:
        return self.get_widget_by_id(name, RowList)

    @property
    def current(self) -> RowList:
        """The pane last used, which is the one in front where they are tabs."""
        return self.pane(self._current)

    def bring_forward(self, name: str) -> None:
        if name in TABBED:
            self._current = name
            self.query_one(Tabs).active = f"tab-{name}"
            for other in TABBED:
                self.pane(other).set_class(other == name, "-front")

    def on_mount(self) -> None:
        self.bring_forward("keyword")
        self.watch(self.screen, "maximized", lambda: self.show(), init=False)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self.bring_forward(event.widget.id or "")

    def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        name = (event.tabs.active or "").removeprefix("tab-")
        if name != self._current:
            self.bring_forward(name)
            self.current.focus()

    def on_row_list_highlighted(self, event: RowList.Highlighted) -> None:
        head, origin = event.row.span, self._range and self._range[0]
        if head and origin and self.pane("source").has_focus and (span := between(origin, head)):
            self.selection, self._range = span, (origin, head)
            self._mark()
        elif head:
            self.select(head)

    def select(self, span: Span | None) -> None:
        self.selection, self._chosen, self._vacated = self._opened(span), True, None
        self._range = None
        self._mark()

    @property
    def ranging(self) -> bool:
        return self._range is not None

    def toggle_range(self) -> None:
        """Begin a range at the selection, or go back to the one line under the cursor."""
        if self._range:
            self.select(self._range[1])
        elif isinstance(origin := self.selection, Anchor):
            self._range, self._chosen = (origin, origin.to(origin.line)), True
            self._mark()

    def hold(self) -> None:
        """Keep the selection as if the user had made it, so that no other line takes its place."""
        self._chosen = True

    def show_keyword_hits(self, found: Found) -> None:
        """The other panes and the selection stay as they are, until the whole answer comes."""
        pane, shown = self.pane("keyword"), self.answer
        if shown and (self._ahead or shown.question != found.question):
            self._chosen &= self._is_ahead(found)
            self._ahead = found.pack, self.flags
            self._fill("keyword", *self._keyword(found), found.anchoring)
            pane.mark(self._best_hit(found.pack))  # now, so that no row moves when the rest comes
        pane.call_after_refresh(found.drawn.set)

    def _is_ahead(self, answer: Answered | Found) -> bool:
        """Whether the keyword pane already lists hits for its query."""
        return self._ahead is not None and self._ahead[0].query == answer.pack.query

    def show(self, answer: Answered | None = None) -> None:
        """A new answer, or the same one under new findings."""
        previous, answer, ahead = self.answer, answer or self.answer, self._ahead
        if answer is None or (ahead and answer is previous):  # the new one will have the findings
            return
        listed, self._ahead = self._is_ahead(answer), None
        self.answer, self.flags.loaded = answer, answer.prompt.loaded
        same = previous is not None and previous.question == answer.question
        locating = answer.question.locating and bool(answer.question.text)
        self.set_class(locating, "-locating")
        self.set_class(not answer.question.text and bool(self.flags.findings), "-problems")
        if locating and self._current == "similar":
            self.bring_forward("keyword")
        drawn = ahead is not None and ahead[0] is answer.pack and ahead[1] is self.flags
        for name, contents in self._contents(answer, drawn).items():
            self._fill(name, *contents, answer.anchoring, keep_place=same)
        self._chosen &= same or listed
        if self._chosen:
            self._follow()
        elif not (same and self.checked and self.selection and _only_adds(previous, answer)):
            self.selection = self._opened(answer.anchoring(self._likeliest(answer)))
            self._vacated = None
        if self._signed is not self.flags:
            self._source, self._signed = None, self.flags
        self._mark()

    def _fill(
        self,
        name: str,
        title: str,
        note: str,
        rows: list[Row],
        anchoring: Anchoring,
        keep_place: bool = False,
    ) -> None:
        self.pane(name).set_title(title, note)
        self.pane(name).show(rows, keep_place=keep_place, anchoring=anchoring)
        # Without the count, since a label that changes lays the whole screen out again.
        tab = self.get_widget_by_id(f"tab-{name}", Tab)
        if tab.label_text != (label := f"{TABBED.index(name) + 1} {title.split()[0]}"):
            tab.label = label

    def _hit_rows(self, answer: Answered | Found) -> hits.HitRows:
        return hits.HitRows(self.flags, answer.dates, self.screen.maximized is not None)

    def _keyword(self, answer: Answered | Found) -> Contents:
        rows = self._hit_rows(answer).keyword(answer.pack)
        return _counted("keyword", len(answer.pack.keyword_chunks)), "", rows

    def _contents(self, answer: Answered, keyword_drawn: bool) -> dict[str, Contents]:
        question, pack, flags = answer.question, answer.pack, self.flags
        panes = {
            "graph": (say("ui.pane_graph"), legend(answer.relations), graph_rows(answer, flags))
        }
        if (traced := answer.traced) and traced.turn:
            then = say("turns.pane_had", when=turn.when(traced.turn))
            panes["prompt"] = say("ui.pane_prompt"), then, turn.had_rows(traced, flags)
        else:
            rows = prompt_rows(answer, flags, self._bench.agent.searches)
            panes["prompt"] = say("ui.pane_prompt"), prompt_subtitle(answer.prompt), rows
        if traced and question.tracing:
            rows = turn.source_rows(traced, flags, key_of(self.screen, "sort"))
            panes["keyword"] = say("turns.pane_cause"), "", rows
            rows = turn.answer_rows(traced, question.tracing.sentence)
            panes["similar"] = say("turns.pane_answer"), say("turns.hint_sentence"), rows
        elif not question.text:
            count = len(flags.findings) if self.checked else "…"
            rows = hits.problem_rows(flags.findings, self.checked)
            panes["keyword"] = _counted("problems", count), "", rows
            rows = hits.file_rows(answer.files, answer.readers, flags)
            panes["similar"] = _counted("files", len(answer.files)), "", rows
        elif question.locating:  # and Similar is hidden
            rows = self._hit_rows(answer).suspects(answer.suspects)
            panes["keyword"] = _counted("suspects", len(answer.suspects)), "", rows
        else:
            rows = self._hit_rows(answer).similar(pack, self._bench.semantic.reason)
            title = _counted("similar", len(hits.similar_hits(pack)))
            panes["similar"] = title, say("ui.keyword_missed"), rows
            if not keyword_drawn:
                panes["keyword"] = self._keyword(answer)
        return panes

    def _likeliest(self, answer: Answered) -> Span | None:
        if answer.traced:
            if (clue := answer.traced.blame.clue) and answer.traced.blame.cause != "unknown":
                return clue.span
            best_source = next(iter(answer.traced.trace.sources), None)
            return best_source.hit.span if best_source and not best_source.gone else None
        if not answer.question.text:
            worst = (finding.locations[0] for finding in self.flags.findings)
            files = sorted(answer.files, key=lambda path: path != "MEMORY.md")
            return next(worst, Span.at(files[0], 1) if files else None)
        if answer.question.locating:
            return answer.suspects[0].hit.span if answer.suspects else None
        return self._best_hit(answer.pack)

    def _best_hit(self, pack: ContextPack) -> Span | None:
        """The line that the query quotes; else a good hit that is in a conflict; else the best."""
        best = pack.fused_chunks[:_WORTH_A_LOOK]
        quoted = [hit for hit in best if hit.channels.get("fuzzy", 0) >= GOOD_LIKENESS]
        good = [hit for hit in quoted or best if hit.score >= best[0].score * _FAIR_SHARE]
        conflicts = [f for f in self.flags.at(hit.span for hit in good) if f.kind in CONFLICTS]
        beliefs = [hit for hit in good if hit.passage.role == "belief"]
        for among, side in (good, slice(0, 1)), (beliefs, slice(1, 2)):
            for hit in among:
                if any(hit.span.overlaps(at) for f in conflicts for at in f.locations[side]):
                    return hit.span
        return best[0].span if best else None

    def _opened(self, span: Span | None) -> Span | None:
        """A span that names only a place, such as a file's first line, opens the file there."""
        if span is None or isinstance(span, Anchor):
            return span
        try:
            return self._bench.files.open(span.path).to(span.line, span.end_line)
        except MemlensError:  # the file is not in the index
            return span

    def _follow(self) -> None:
        """Keep the selection on its line as the file changes. If the line goes, so does it."""
        if self._vacated:
            self._vacated = self._bench.files.follow(self._vacated)
        elif isinstance(was := self.selection, Anchor):
            now = self._bench.files.follow(was)
            gone = now and now.seen != was.seen and _deleted(was, now)
            self.selection, self._vacated = (None, now) if gone else (now, None)

    def _mark(self) -> None:
        if self._range and not (self._chosen and between(self._range[0], self.selection)):
            self._range = None  # the question or the file has changed
        self._open_source()
        for pane in map(self.pane, (*TABBED, "source")):
            pane.mark(self.selection)
            if self._vacated:
                pane.rest(self._vacated)

    def _open_source(self) -> None:
        """A window of the file, which moves along when the selection nears its edge."""
        span = self._range[1] if self._range else self.selection or self._vacated
        pane = self.pane("source")
        if span is None:
            self._source = None
            pane.set_title(say("ui.pane_source"))
            pane.show([hits.notice(say("ui.nothing_selected"))])
            return
        version = span.path, span.seen if isinstance(span, Anchor) else None
        if not (self._source and self._source[0] == version and span.line in self._source[1]):
            start, reach = max(span.line - _SOURCE_WINDOW, 0), _SOURCE_WINDOW // 2
            self._source = version, range(span.line - reach, span.line + reach)
            pane.show(window_rows(span, start, span.line + _SOURCE_WINDOW, self.flags))
        agents = self.answer.readers.get(span.path, ()) if self.answer else ()
        notes = [*self.flags.words(span), *filter(None, [", ".join(agents)])]
        if self._range and self.selection:
            pane.mark(span)  # which puts the cursor there
            notes = [say("tidy.range", first=self.selection.line, last=self.selection.end_line)]
        pane.set_title(span.path, " · ".join(notes))


def _counted(pane: str, count: int | str) -> str:
    return f"{say(f'ui.pane_{pane}')} {count}"


def _only_adds(old: Answered | None, new: Answered) -> bool:
    """Whether no more has come than vectors or dates, for which the selection must not move."""
    return bool(old and old is not new and old.anchoring is new.anchoring and old.pack.semantic)


def _deleted(was: Anchor, now: Anchor) -> bool:
    """Whether nothing took the line's place."""
    changes = blocks(was.file_lines(), now.file_lines())
    return any(a < was.line <= b and c == d for a, b, c, d in changes)
