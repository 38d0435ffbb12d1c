"""`dangling`: a function or class that is named with its file, and is no longer in it.

The file is searched as text, which works for any language. A name that stands anywhere in it, even
in a comment, counts as there.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from memlens_core.checks.check import Check, Context
from memlens_core.checks.project import Project
from memlens_core.model import Document, Finding, Message, Span, finding_id
from memlens_core.sources.links import CODE_FILE, standing

_FILE = rf"(?P<file>{CODE_FILE})(?::[\d-]+)?"
_NAME = r"(?:\w+(?:\.|::|#))*(?P<name>[A-Za-z_][A-Za-z0-9_]+)(?P<call>\([^()`]*\))?"
_SORT = r"(?:function|method|class|helper|hook|component|函[式數数]|方法|類別|[类類])"
_IN = r"(?:(?:is |are )?(?:defined |lives |implemented )?in|from|(?:定[義义])?(?:在|位[於于]))"
_FORMS = [
    re.compile(form, re.ASCII)
    for form in (
        rf"`{_NAME}`\**(?: ?{_SORT})? ?\(?（?{_IN} ?`?{_FILE}",
        rf"`{_NAME}`\**(?: ?{_SORT})? ?[(（]`{_FILE}`[)）]",
        rf"{_FILE}`?(?:'s| ?[中裡里內内]?面?的| defines| exports| ?定[義义]了?)"
        rf"(?: ?{_SORT})? ?`{_NAME}`",
        rf"`{_FILE}(?:::?|#){_NAME}`",
    )
]


def find(context: Context) -> Iterator[Finding]:
    project = context.once(Project)
    places: dict[tuple[str, str], list[Span]] = defaultdict(list)
    for named in context.index.each(_named).values():
        for file, name, span in named:
            places[file, name].append(span)
    for (file, name), spans in places.items():
        texts = [project.text(path) for path in project.matching(file)]
        word = re.compile(rf"\b{name}\b", re.ASCII)
        if texts and all(text is not None and not word.search(text) for text in texts):
            # A bare `main.py` in an assistant's workspace may be any project's.
            sure = project.is_subject or "/" in file
            yield Finding(
                finding_id("dangling", file, name),
                "dangling",
                "warning" if sure else "hint",
                Message("check.no_symbol", name=name, file=file),
                tuple(dict.fromkeys(spans)),
            )


def _named(document: Document) -> list[tuple[str, str, Span]]:
    return [
        (match["file"].removeprefix("./"), match["name"], passage.span)
        for passage in (document.passages if Project.describes(document) else ())
        if "`" in passage.text and passage.kind != "code" and re.search(CODE_FILE, passage.text)
        for form in _FORMS
        for match in form.finditer(passage.text)
        # A plain word in code ticks may be a value or a command.
        if match["call"] or re.search("[A-Z_]", match["name"])
        if not re.fullmatch(CODE_FILE, match[0].split("`")[1]) or form in _FORMS[2:]
        if ".." not in match["file"] and standing(passage) == "now"
    ]


CHECK = Check("symbols", {"dangling": 0.5}, ("check.no_symbol",), find)
