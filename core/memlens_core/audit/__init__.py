"""The owner's own model reads the memory, and memlens verifies all that it says."""

from memlens_core.audit.auditor import Auditor, AuditPlan, Packet, Step
from memlens_core.audit.sorting import Question, Ruling

__all__ = ["AuditPlan", "Auditor", "Packet", "Question", "Ruling", "Step"]
