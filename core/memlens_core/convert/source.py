"""The documents in the folder, or the one file, that the user named."""

from collections.abc import Callable
from pathlib import Path

from memlens_core.convert.output import real
from memlens_core.hosts import host_of
from memlens_core.model import Document, Finding, MemlensError, Message, Progress
from memlens_core.settings import load_settings
from memlens_core.sources.decoding import read_bytes
from memlens_core.sources.document import unreadable
from memlens_core.sources.workspace import Workspace


def existing(source: Path) -> Path:
    if not real(source).exists():
        raise MemlensError("convert.no_source", path=source)
    return real(source)


def read_source(
    source: Path, parse: Callable[[str, bytes], Document], progress: Progress
) -> tuple[list[Document], list[Message]]:
    """The documents that hold anything, and what could not be read as it was meant."""
    files, faults = _listing(existing(source))
    documents = []
    for done, (path, file) in enumerate(sorted(files.items()), 1):
        try:
            documents.append(parse(path, read_bytes(Path(file))))
        except MemlensError as error:
            documents.append(unreadable(path, error))
        progress("index", done, len(files))
    faults += [fault for document in documents for fault in document.faults]
    losses = [Message("convert.fault", place=str(f.locations[0]), cause=f.message) for f in faults]
    documents = [document for document in documents if document.text.strip()]
    if not documents:
        if faults:
            raise MemlensError("convert.unreadable", path=source, cause=faults[0].message)
        raise MemlensError("convert.no_memory", path=source)
    return documents, losses


def _listing(source: Path) -> tuple[dict[str, str], list[Finding]]:
    if not source.is_dir():
        return {source.name: str(source)}, []
    settings = load_settings(source)
    # A host's named roots lie outside the folder that the user asked to convert.
    own = [root for root in host_of(source, settings).roots() if not root.name]
    listing = Workspace(source, settings, lambda: own).listing()
    return listing.files, listing.faults
