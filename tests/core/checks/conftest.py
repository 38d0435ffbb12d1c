from fnmatch import fnmatch

import pytest

from memlens_core.checks.runner import CHECKS


def is_declared(finding):
    checks = (check for check in CHECKS if finding.kind in check.harm)
    return any(fnmatch(finding.message.code, code) for check in checks for code in check.messages)


@pytest.fixture
def found(bench_of):
    """The findings of one kind in these files."""

    def found(kind, files, weak=False):
        findings = bench_of(files).check(weak=weak)
        assert "check.failed" not in [f.message.code for f in findings]
        assert all(is_declared(f) for f in findings if f.kind == kind)
        return [f for f in findings if f.kind == kind]

    return found
