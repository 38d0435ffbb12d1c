"""World state, and a planner that explains itself."""

from memlens_core.planner.choice import Candidate, Choice, Route
from memlens_core.planner.domain import Condition, Skill
from memlens_core.planner.loop import Round
from memlens_core.planner.obstacles import Obstacle
from memlens_core.planner.plans import Alternative, Plan, Step
from memlens_core.planner.session import Session
from memlens_core.planner.sessions import Event
from memlens_core.planner.world import DEFAULT_SESSION, Precheck, State, World

__all__ = [
    "DEFAULT_SESSION",
    "Alternative",
    "Candidate",
    "Choice",
    "Condition",
    "Event",
    "Obstacle",
    "Plan",
    "Precheck",
    "Round",
    "Route",
    "Session",
    "Skill",
    "State",
    "Step",
    "World",
]
