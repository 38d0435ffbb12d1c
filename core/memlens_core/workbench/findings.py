"""`bench.findings`: what is wrong with the memory."""

from memlens_core.diagnosis.judge import Hearing, Outcome
from memlens_core.model import Finding, Progress
from memlens_core.workbench.parts import Group, healing


class Findings(Group):
    @healing
    def standing(self, *, weak: bool = False) -> list[Finding]:
        """Worst first, less those dismissed. `weak` adds the hints."""
        return self._parts.diagnosis.findings(weak=weak)

    @healing
    def dismissed(self) -> list[Finding]:
        return self._parts.diagnosis.dismissed()

    @healing
    def dismiss(self, finding_id: str) -> Finding:
        return self._parts.diagnosis.dismiss(finding_id)

    def restore(self, finding_id: str) -> None:
        self._parts.diagnosis.restore(finding_id)

    @healing
    def hearing(self) -> Hearing:
        """The suspected conflicts that would be sent to the chat model."""
        return self._parts.diagnosis.judge.prepare()

    def judge(self, hearing: Hearing, progress: Progress) -> Outcome:
        return self._parts.diagnosis.judge.run(hearing, progress)
