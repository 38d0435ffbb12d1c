"""Which of Claude Code's transcripts are a project's.

They are filed under a name that has lost its punctuation and its Chinese, so only the folder
that each one records tells whose it is.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from memlens_core.hosts.claude.discovery import Layout, slug
from memlens_core.hosts.conversations import rows_of
from memlens_core.hosts.places import names_in, real, repository
from memlens_core.model import MemlensError

_LONGEST_SLUG = 200
_OPENING_ROWS = 40
_began: dict[Path, Path] = {}


def filed_in(folder: Path) -> list[Path]:
    return [folder / name for name in names_in(folder) if name.endswith(".jsonl")]


def began_in(transcript: Path) -> Path | None:
    if transcript not in _began:
        with suppress(MemlensError):
            for row in islice(rows_of(transcript), _OPENING_ROWS):
                match row:
                    case {"cwd": str(cwd)} if "\0" not in cwd:
                        return _began.setdefault(transcript, Path(cwd))
    return _began.get(transcript)


def namesake(transcript: Path, project: Path) -> Path | None:
    """The other project whose it is, if both names give its folder's."""
    began = began_in(transcript)
    if not began or slug(began) != transcript.parent.name:
        return None
    return None if real(began) in (project, repository(project)) else began


def of_project(layout: Layout) -> Iterator[Path]:
    """A session is filed under the folder where it began, which may lie within the project."""
    if not layout.user:
        return
    projects, project = layout.user / "projects", layout.project
    home = layout.memory.parent if layout.memory else None
    everywhere = not project and (home is None or home.parent != projects)
    own = slug(project)[:_LONGEST_SLUG] if project else ""
    for folder in (projects / name for name in names_in(projects)):
        if everywhere or folder == home:
            yield from (f for f in filed_in(folder) if not (project and namesake(f, project)))
        elif project and folder.name.startswith(own):
            starts = ((file, began_in(file)) for file in filed_in(folder))
            yield from (f for f, began in starts if began and real(began).is_relative_to(project))
