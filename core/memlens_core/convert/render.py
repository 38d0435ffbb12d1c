"""Pages as text, in the spelling with tags."""

import re
from collections.abc import Iterable
from typing import Any

import yaml

from memlens_core.convert.output import tally
from memlens_core.convert.pages import Block, Page, Record, filled
from memlens_core.model import Message, Progress
from memlens_core.sources.chunk_tags import escape
from memlens_core.sources.ctxfst import STRUCTURE
from memlens_core.sources.document import read_document

# PyYAML would write the direction marks as they are, and the reader refuses them so.
_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_NEEDS_QUOTES = re.compile(rf"[\n\x85\u2028\u2029]|{_MARKS.pattern}|^(?:true|false|null)$", re.I)


class _Dumper(yaml.SafeDumper):
    """Each value on one line, as people write CtxFST, so that none can end the front matter."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        style = '"' if _NEEDS_QUOTES.search(data) else None
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)

    def represent_list(self, data: Iterable[Any]) -> yaml.SequenceNode:
        flat = not any(isinstance(item, dict) for item in data)
        node = self.represent_sequence("tag:yaml.org,2002:seq", data, flat)
        for item, child in zip(data, node.value, strict=True):
            if isinstance(item, dict):
                child.flow_style = _is_brief(item)
        return node


_Dumper.add_representer(str, _Dumper.represent_str)
_Dumper.add_representer(list, _Dumper.represent_list)


def _is_brief(record: Record) -> bool:
    """A bare relation, or an entity that is merely named, takes one line."""
    if "relation" in record:
        return "description" not in record
    return record.keys() <= STRUCTURE and not any(isinstance(v, list) for v in record.values())


def render(page: Page) -> str:
    if page.skill:
        front = {key: value for entity in page.entities for key, value in entity.items()}
        front.pop("id", None)
        body = [block.text for block in page.body]
    else:
        front = page.front | filled(entities=page.entities, relations=page.relations)
        front["chunks"] = [chunk.record for chunk in page.chunks]
        body = list(map(_tagged, page.body))
    return "\n\n".join([_front_matter(front), *body] if front else body) + "\n"


def render_all(pages: list[Page], progress: Progress) -> tuple[dict[str, str], list[Message]]:
    """The text of each file, and whatever in it does not read back as it was meant."""
    files: dict[str, str] = {}
    losses: list[Message] = []
    altered: list[str] = []
    for done, page in enumerate(pages, 1):
        progress("index", done, len(pages))
        files[page.path] = render(page)
        document = read_document(page.path, files[page.path].encode(errors="replace"))
        for fault in document.faults:
            place = str(fault.locations[0])
            losses.append(Message("convert.written_fault", place=place, cause=fault.message))
        read = {chunk.id: chunk.text for chunk in document.chunks}
        if not page.skill:
            altered += [c.record["id"] for c in page.chunks if read.get(c.record["id"]) != c.text]
    return files, losses + tally("convert.text_altered", altered)


def _front_matter(front: Record) -> str:
    text = yaml.dump(front, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=2**30)
    return "---\n" + _MARKS.sub(lambda mark: f"\\u{ord(mark[0]):04x}", text) + "---"


def _tagged(block: Block) -> str:
    if not block.record:
        return escape(block.text)
    quote = "'" if '"' in block.record["id"] else '"'
    return f"<Chunk id={quote}{block.record['id']}{quote}>\n{escape(block.text)}\n</Chunk>"
