"""`bench.tests`: the recall tests, which keep a fix fixed."""

from collections.abc import Sequence
from pathlib import Path

from memlens_core.edits.change import Change
from memlens_core.model import Prompt
from memlens_core.replay import recall_tests
from memlens_core.replay.outcome import Replay
from memlens_core.replay.recall_tests import RecallTest, Report
from memlens_core.workbench.edits import Edits
from memlens_core.workbench.parts import Group, retry_on_corrupt_index
from memlens_core.workbench.recall import Recall


class Tests(Group):
    @property
    def file(self) -> Path:
        return self._parts.root / recall_tests.FILE

    def load(self, file: Path | None = None) -> list[RecallTest]:
        """The tests in `file`, or else in the workspace's own, which need not exist."""
        return recall_tests.read_tests(self._parts.workspace, file)

    @retry_on_corrupt_index
    def run(self, tests: Sequence[RecallTest]) -> Report:
        return recall_tests.run_tests(self._parts.index, self._prompt, tests)

    def suggest(self, replay: Replay) -> RecallTest:
        return recall_tests.suggest(replay, self._parts.secrets.mask)

    def pin(self, test: RecallTest) -> Change:
        """Add the test to the workspace's file. The journal can undo it."""
        return Edits(self._parts).write(recall_tests.pinning(self._parts.workspace, test))

    def _prompt(self, query: str) -> Prompt:
        recall = Recall(self._parts)
        return recall.assemble(recall.search(query))
