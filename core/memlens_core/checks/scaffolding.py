"""`junk`: entries that OpenClaw's dreaming promoted from its own notes, or that say nothing."""

import re

from memlens_core.checks.check import Check, of_each_file
from memlens_core.checks.lines import lines
from memlens_core.model import Document, Finding, Message, finding_id

_PROMOTED = re.compile(r"[-* ]*(.*?) *\[score=[^\[\]]{0,200}source=[^\[\]]{1,500}:(\d+)-(\d+)\]")
_OF_THE_PROGRAM = re.compile(
    r"(?:Candidate|Reflections?): .*confidence: \d.*evidence: memory/"
    r"|(?:User: )?(?:Conversation info|Sender) \(untrusted metadata\):[^{]*(?:\{[^{}]*\}?)?\W*$"
    r"|Session Key\W.*Session ID"
    r"|(?:User: )?Write a dream diary entry from these memory fragments"
)
_TITLE = re.compile(r"#{1,6} [^:：]*$|[^:：.,。，]*[:：]\**$")


def find(document: Document) -> list[Finding]:
    if "[score=" not in document.text or document.path.lower() != "memory.md":
        return []
    junk = {span: line for span, line, _ in lines(document, _is_junk)}
    message = Message("check.scaffolding", count=len(junk))
    identity = finding_id("junk", document.path, *junk.values())
    return [Finding(identity, "junk", "warning", message, tuple(junk))] if junk else []


def _is_junk(line: str) -> bool:
    """A title counts only if it was a whole excerpt: several lines are run into one."""
    if "[score=" not in line or not (entry := _PROMOTED.match(line)):
        return False
    return bool(
        _OF_THE_PROGRAM.match(entry[1]) or (entry[2] == entry[3] and _TITLE.match(entry[1]))
    )


CHECK = Check("scaffolding", {"junk": 0.6}, ("check.scaffolding",), of_each_file(find))
