"""All that a front end may take from the core besides the Workbench: values, and pure helpers.

A command imports only what it uses, so each name is fetched from its module when it is first
asked for. The imports below are the one list of them.
"""

# ruff: noqa: F401
import ast
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memlens_core.audit import AuditPacket, AuditPlan, AuditStep
    from memlens_core.audit.fact_check import CorrectionPacket
    from memlens_core.audit.graph_reading import GraphPacket
    from memlens_core.audit.request import Outgoing, Packet
    from memlens_core.audit.turn_reading import CausePacket, TurnsPacket
    from memlens_core.convert import Conversion
    from memlens_core.edits.anchor import Anchor, Anchoring
    from memlens_core.edits.change import Change, Hunk
    from memlens_core.edits.draft import Draft
    from memlens_core.edits.graph_changes import GraphChange
    from memlens_core.edits.handover import NO_CONSENT, Consent, NeedsAgent
    from memlens_core.edits.moving import Mark
    from memlens_core.edits.proposal import Proposal, ProposedEdit, Reading
    from memlens_core.edits.splice import Edit
    from memlens_core.history.ages import Age
    from memlens_core.history.lines import PastLine
    from memlens_core.history.merging import PastChange
    from memlens_core.history.removed_line import RemovedLine, headings
    from memlens_core.history.unseen import UnseenChange
    from memlens_core.hosts import Answer, Drift, Recalled, Status
    from memlens_core.index import SyncReport
    from memlens_core.index.vectors import Mode
    from memlens_core.limits import QUERY_CHARACTERS
    from memlens_core.messages import catalogue, worded
    from memlens_core.model import (
        CONFLICTS,
        ContextPack,
        Entity,
        EntityMatch,
        Finding,
        Hit,
        LoadedFile,
        Message,
        Passage,
        Progress,
        Prompt,
        PromptLine,
        Relation,
        Span,
        Suspect,
    )
    from memlens_core.pacing import paced
    from memlens_core.planner import (
        DEFAULT_SESSION,
        Candidate,
        Event,
        Plan,
        Precheck,
        Round,
        Session,
        State,
        World,
    )
    from memlens_core.replay.copies import Copy
    from memlens_core.replay.outcome import Replay, ReplayOptions, Snapshot
    from memlens_core.replay.recall_tests import Report, Result
    from memlens_core.search.fuzzy import GOOD as GOOD_LIKENESS
    from memlens_core.search.old_words.retraction import Because
    from memlens_core.search.prompt.loaded_lines import Lead, LoadedLines
    from memlens_core.search.story import Story
    from memlens_core.search.why import Explanation
    from memlens_core.sources.git import COMMIT_MESSAGE
    from memlens_core.storage.scratch import scratch_folder
    from memlens_core.text import (
        CJK,
        content_terms,
        fold,
        has_cjk,
        marks,
        one_line,
        plain,
        printable,
        split_lines,
    )
    from memlens_core.text.dates import is_day
    from memlens_core.text.diff import blocks, likest
    from memlens_core.text.fence import fenced
    from memlens_core.text.secrets import MASK
    from memlens_core.text.secrets import mask as mask_evident
    from memlens_core.tidy.candidates import Removable
    from memlens_core.tidy.effect import Effect, Tidied
    from memlens_core.tidy.parts import Part
    from memlens_core.turns.archive import Listed, Turn
    from memlens_core.turns.causes import Blame, Clue
    from memlens_core.turns.context import Piece
    from memlens_core.turns.trace import Source
    from memlens_core.workbench.asking import Contents
    from memlens_core.workbench.news import Bulletin
    from memlens_core.workbench.tidy import Survey
    from memlens_core.workbench.turns import Traced
else:

    @cache
    def _homes() -> dict[str, tuple[str, str]]:
        listed = ast.parse(Path(__file__).read_bytes()).body[-1].body
        return {n.asname or n.name: (line.module, n.name) for line in listed for n in line.names}

    def __getattr__(name: str) -> object:
        if name not in _homes():
            raise AttributeError(name)
        module, own_name = _homes()[name]
        return globals().setdefault(name, getattr(import_module(module), own_name))
