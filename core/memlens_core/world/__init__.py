"""World state, and a planner that explains itself."""

from memlens_core.world.choice import Candidate, Choice, Route
from memlens_core.world.domain import Condition, Skill
from memlens_core.world.loop import Round
from memlens_core.world.obstacles import Obstacle
from memlens_core.world.planner import Alternative, Plan, Step
from memlens_core.world.session import Session
from memlens_core.world.sessions import Event
from memlens_core.world.world import DEFAULT_SESSION, Precheck, State, World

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
