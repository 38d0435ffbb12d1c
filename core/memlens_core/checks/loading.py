"""`truncated` and `drift`: what the agent never loads or has not indexed, as its host tells."""

from memlens_core.checks.check import Check

CHECK = Check(
    "host",
    {"truncated": 0.7, "invalid": 0.6, "drift": 0.5, "dangling": 0.5, "orphan": 0.2},
    ("host.*",),
    lambda context: context.host.findings(context.index),
)
