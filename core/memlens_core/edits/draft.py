"""An edit in the making, with the bytes that the user is looking at."""

from __future__ import annotations

import datetime
import re
from dataclasses import dataclass, replace
from typing import Literal

from memlens_core.edits.anchor import Anchor
from memlens_core.edits.change import followed
from memlens_core.edits.splice import Edit
from memlens_core.index import Index
from memlens_core.model import MemlensError
from memlens_core.sources.front_matter import front_matter_length
from memlens_core.sources.markdown import BULLET

_BOX = re.compile(r"\[[ xX]\] ")
_STATUS = re.compile(r"\s*<!--\s*observed:[^<>]*-->")


@dataclass(frozen=True, slots=True)
class Draft:
    span: Anchor
    action: Literal["replace", "insert_after"]
    text: str = ""

    @classmethod
    def over(cls, anchor: Anchor) -> Draft:
        draft = cls(anchor, "replace", anchor.source)
        if not draft.old_lines:
            raise MemlensError("edit.no_such_line", at=anchor, count=len(anchor.file_lines()))
        return draft

    @classmethod
    def below(cls, anchor: Anchor) -> Draft:
        """A new line, which starts with the same indent and list marker."""
        lines = anchor.file_lines()
        if anchor.end_line > len(lines):
            anchor = anchor.to(len(lines))
        line = lines[anchor.line - 1] if anchor.line else ""
        bullet = BULLET.match(line)
        if not bullet or bullet[0].strip()[0].isdigit():  # a number is not repeated
            return cls(anchor, "insert_after", line.removesuffix(line.lstrip()))
        return cls(
            anchor, "insert_after", bullet[0] + "[ ] " * bool(_BOX.match(line, bullet.end()))
        )

    @classmethod
    def at_end(cls, index: Index, path: str) -> Draft:
        """A new last line, in a file that may be new too."""
        if (data := index.data(path)) is not None:
            return cls.below(Anchor(path, 2**31, 2**31, data))
        if not index.workspace.would_list(path):
            raise MemlensError("edit.not_memory", path=path)
        return cls(Anchor(path, 0, 0, None), "insert_after", "- ")

    @property
    def old_lines(self) -> list[str]:
        replaced = self.action == "replace"
        return self.span.file_lines(self.span.line - 1, self.span.end_line) if replaced else []

    @property
    def edit(self) -> Edit:
        return Edit(self.span, self.action, self.text)

    def refreshed(self, index: Index) -> Draft:
        """The same text, against the file as it is now."""
        current = index.data(self.span.path)
        if current is None:
            raise MemlensError("edit.gone", path=self.span.path)
        return replace(self, span=followed(self.span, current))

    def superseded(self, today: datetime.date) -> Draft:
        """With OpenClaw's own marker, which leaves the words as they were."""
        if self.span.line <= front_matter_length(self.span.file_lines()):
            raise MemlensError("edit.no_marker_in_yaml")
        marker = f"<!-- observed: {today} | status: superseded -->"
        text = _STATUS.sub("", self.text).rstrip()
        if text.lstrip().startswith("|") and text.endswith("|"):  # keep it within the last cell
            return replace(self, text=f"{text[:-1]}{marker.replace(' |', ',')} |")
        return replace(self, text=f"{text} {marker}")
