"""The owner's own model reads the memory, and memlens verifies all that it says."""

from memlens_core.audit.auditor import Auditor, AuditPlan, AuditStep, Packet

__all__ = ["AuditPlan", "AuditStep", "Auditor", "Packet"]
