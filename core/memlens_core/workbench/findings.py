"""`bench.findings`: what is wrong with the memory."""

import posixpath
from collections.abc import Iterable

from memlens_core.model import Finding, MemlensError
from memlens_core.workbench.parts import Group, retry_on_corrupt_index


class Findings(Group):
    @retry_on_corrupt_index
    def standing(self, *, weak: bool = False) -> list[Finding]:
        """Worst first, less those dismissed. `weak` adds the hints."""
        return self._parts.diagnosis.findings(weak=weak)

    @retry_on_corrupt_index
    def dismissed(self) -> list[Finding]:
        return self._parts.diagnosis.dismissed()

    @retry_on_corrupt_index
    def dismiss(self, *ids: str) -> list[Finding]:
        """All of them, or none if one is unknown."""
        return self._parts.diagnosis.dismiss(*ids)

    def restore(self, *ids: str) -> None:
        self._parts.diagnosis.restore(*ids)

    @staticmethod
    def is_group(name: str) -> bool:
        """A group is `KIND` or `KIND:PATH`, where an id is `KIND-DIGEST`."""
        return name.partition(":")[0].isalpha()

    @staticmethod
    def group(name: str, among: Iterable[Finding]) -> list[str]:
        """The ids of that kind's findings that start in that file or folder, or anywhere."""
        kind, _, path = name.partition(":")
        folder = posixpath.normpath(path.replace("\\", "/")) + "/"
        ids = [
            finding.id
            for finding in among
            if finding.kind == kind
            if folder == "./" or f"{finding.locations[0].path}/".startswith(folder)
        ]
        if not ids:
            raise MemlensError("check.no_group", group=name)
        return ids
