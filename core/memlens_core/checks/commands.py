"""`dangling`: a make target or an npm script that the project no longer has.

Any Makefile or package.json of the project may hold it, since a note seldom says where to run it.
"""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from memlens_core.checks.check import Check, Context
from memlens_core.checks.project import Project
from memlens_core.model import Document, Finding, Message, Span, finding_id
from memlens_core.sources.links import standing

_COMMAND = re.compile(
    r"(?:^|&&|;) *(?:\$ )?(?:[A-Z_]+=\S* )*"
    r"(?:make (?P<make>\w[\w.-]*)(?=$|\s)"
    r"|(?:npm run(?:-script)?|pnpm run) (?P<npm>\w[\w:.-]*)(?=$|\s)"
    r"|(?:pnpm|yarn(?: run)?) (?P<yarn>\w[\w-]*:[\w:-]+)(?=$|\s))",
    re.ASCII,
)
_ELSEWHERE = re.compile(r"\bcd [~/.$]|\b(?:ssh|cmake|git clone) |--prefix|--filter| -[Cfw] ")
_RULE = re.compile(r"(?m)^([^\s#:=][^#:=\n]*)::?(?!=)")
_INCLUDE = re.compile(r"(?m)^[-s]?include +(.+)")


def find(context: Context) -> Iterator[Finding]:
    project = context.once(Project)
    places: dict[str, dict[str, list[Span]]] = defaultdict(lambda: defaultdict(list))
    for commands in context.index.each(_commands).values():
        for tool, name, span in commands:
            places[tool][name].append(span)
    for tool, named in places.items():
        code, knows = _TOOLS[tool]
        known = knows(project)
        for name, spans in named.items():
            if known and not known.fullmatch(name):
                yield Finding(
                    finding_id("dangling", tool, name),
                    "dangling",
                    "warning" if project.is_meant(spans) else "hint",
                    Message(code, name=name),
                    tuple(dict.fromkeys(spans)),
                )


def _commands(document: Document) -> list[tuple[str, str, Span]]:
    found = []
    for passage in document.passages if Project.describes(document) else ():
        text = passage.text
        if not re.search("make |npm |yarn ", text) or _ELSEWHERE.search(text):
            continue
        pieces = text.split("\n") if passage.kind == "code" else re.findall("`([^`]+)`", text)
        for at, piece in enumerate(pieces if standing(passage) != "past" else ()):
            span = passage.span
            if passage.kind == "code" and span.end_line > span.line:
                span = Span.at(span.path, _line_of(document, span, at, piece))
            for match in _COMMAND.finditer(piece.strip()):
                # In a block of prose, "make sure that…" goes on in words.
                goes_on = re.match(r" [a-z]+ [a-z]", match.string[match.end() :])
                if not match["make"]:
                    found.append(("npm", match["npm"] or match["yarn"], span))
                elif not goes_on and match["make"] != "sure":
                    found.append(("make", match["make"], span))
    return found


def _line_of(document: Document, block: Span, at: int, text: str) -> int:
    lines = document.text.split("\n")[block.line - 1 : block.end_line]
    return block.line + next((n for n, line in enumerate(lines) if n >= at and text in line), 0)


def _targets(project: Project) -> re.Pattern[str] | None:
    """None if there is no Makefile, or if one has targets that only running it would tell."""
    files = [*project.named("Makefile"), *project.named("GNUmakefile"), *project.ending(".mk")]
    targets = []
    for file in files:
        if (text := project.text(file)) is None:
            return None
        for included in " ".join(_INCLUDE.findall(text)).split():
            path = posixpath.normpath(posixpath.join(posixpath.dirname(file), included))
            if path not in files and ".env" not in included:
                return None
        for names in _RULE.findall(text.replace("\\\n", " ")):
            targets += names.split()
    wild = (re.sub(r"%|\\\$\\[({].*\\[)}]", ".+", re.escape(target)) for target in targets)
    return re.compile("|".join(wild)) if targets else None


def _scripts(project: Project) -> re.Pattern[str] | None:
    """None if there is no package.json, or if one cannot be read."""
    files, scripts = project.named("package.json"), ["env"]
    try:
        for file in files:
            scripts += (
                json.loads((project.text(file) or "").lstrip("\ufeff")).get("scripts", {}).keys()
            )
    except (ValueError, AttributeError, RecursionError):
        return None
    return re.compile("|".join(map(re.escape, scripts))) if files else None


_TOOLS: dict[str, tuple[str, Callable[[Project], re.Pattern[str] | None]]] = {
    "make": ("check.no_target", _targets),
    "npm": ("check.no_script", _scripts),
}

CHECK = Check("commands", {"dangling": 0.5}, ("check.no_target", "check.no_script"), find)
