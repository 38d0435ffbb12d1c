"""`dangling`: a rule that is tied to paths of which the project has none, and so never loads."""

import posixpath
import re
from collections.abc import Iterator

from memlens_core.checks.check import Check, Context
from memlens_core.checks.project import Project
from memlens_core.model import Document, Finding, Message, Span, finding_id
from memlens_core.sources.globs import glob_matcher
from memlens_core.sources.rule_files import home_of, readers, scope


def find(context: Context) -> Iterator[Finding]:
    project, index = context.once(Project), context.index
    for path, (line, key, globs) in ((p, s) for p, s in index.each(_scope).items() if s):
        top = project.root if path.startswith("@") else index.workspace.root
        base = top / home_of(path.removeprefix("@project/"))
        if not base.is_relative_to(project.root):
            continue
        inside = f"{base.relative_to(project.root).as_posix()}/".removeprefix("./")
        patterns = tuple(inside + _anchored(glob, key) for glob in globs)
        if any(map(glob_matcher(patterns), project.paths())):
            continue
        # With no file of such a type, the code is yet to be written, or the rules are a kit.
        endings = [posixpath.splitext(f"x{glob.rpartition('/')[2]}")[1] for glob in globs]
        if all(endings) and not any(map(project.ending, endings)):
            continue
        if not any(project.leaves_out(re.sub(r"\*+|\?", "x", own)) for own in patterns):
            message = Message("check.no_paths", globs=globs)
            identity = finding_id("dangling", path, *globs)
            yield Finding(identity, "dangling", "warning", message, (Span.at(path, line),))


def _scope(document: Document) -> tuple[int, str, list[str]] | None:
    """None if the rule loads anyway, or has a glob whose meaning is not certain."""
    found = scope(document.text) if readers(document.path) else None
    if not (found and found[2]) or re.search(r"[\[!(\\{]", "".join(found[2])):
        return None
    is_claudes = readers(document.path) == ("Claude Code",)
    # Cursor and Windsurf have other ways to load a rule.
    otherwise = found[1] == "globs" and any(map(document.front.get, ("alwaysApply", "description")))
    is_read = found[1] == "paths" or not is_claudes
    return (
        found
        if is_read and not otherwise and document.front.get("trigger", "glob") == "glob"
        else None
    )


def _anchored(glob: str, key: str) -> str:
    """`paths` go as in .gitignore. The other agents' globs may match at any depth."""
    glob = glob.removeprefix("./")
    from_the_top = key == "paths" and "/" in glob.removesuffix("/**").rstrip("/")
    return glob.lstrip("/") if from_the_top else f"**/{glob.lstrip('/')}"


CHECK = Check("scopes", {"dangling": 0.5}, ("check.no_paths",), find)
