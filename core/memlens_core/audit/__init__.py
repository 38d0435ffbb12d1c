"""The owner's own model reads the memory, and memlens verifies all that it says."""

from memlens_core.audit.auditor import Auditor, AuditPacket, AuditPlan, AuditStep

__all__ = ["AuditPacket", "AuditPlan", "AuditStep", "Auditor"]
