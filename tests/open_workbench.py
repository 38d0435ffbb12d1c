"""A Workbench for the tests of what stands behind it."""

from dataclasses import replace

from memlens_core import Workbench


class OpenWorkbench(Workbench):
    """It also gives its parts: `index`, `store`, `host`, `journal` and the rest."""

    def __getattr__(self, name):
        return getattr(self._parts, name)

    def propose(self, edits, **options):
        """Of edits whose line numbers refer to the files as they are indexed."""
        anchored = [replace(edit, span=self.edits.typed(edit.span)) for edit in edits]
        return self.edits.propose(anchored, **options)
