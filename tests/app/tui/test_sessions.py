"""The prompt follows the session, in the main view and in the plan view."""

from memlens_core.values import DEFAULT_SESSION
from workbench_driver import using

TRIP = """---
entities:
  - {id: state:packed, name: Packed, type: state}
  - {id: state:arrived, name: Arrived, type: state}
---
"""
SKILL = """---
name: {}
preconditions: [state:packed]
postconditions: [state:arrived]
cost: {}
---
"""
FILES = {
    "MEMORY.md": TRIP,
    "skills/by-train/SKILL.md": SKILL.format("by-train", "low"),
    "skills/by-coach/SKILL.md": SKILL.format("by-coach", "high"),
}


def packed(bench_of):
    bench = bench_of(FILES)
    bench.world.set_state(DEFAULT_SESSION, "state:packed")
    bench.world.set_goal(DEFAULT_SESSION, "state:arrived")
    return bench.root


async def test_the_main_prompt_has_the_default_session_before_the_plan_view_is_opened(bench_of):
    async with using(packed(bench_of), semantic="off") as user:
        await user.type("arrived")
        assert user.on == "MainScreen"
        assert "Active States" in user.pane("prompt") and "Packed" in user.pane("prompt")


async def test_the_plan_views_prompt_stops_suggesting_an_avoided_skill(bench_of):
    def suggested():
        return user.pane("prompt").partition("Suggested Next Actions")[2]

    async with using(packed(bench_of), semantic="off") as user:
        await user.type("arrived")
        await user.press("enter", "plan")
        assert "Step 1: by-train" in user.pane("plan") and "by-train" in suggested()
        await user.press("x")
        assert "Step 1: by-coach" in user.pane("plan")
        assert "by-coach" in suggested() and "by-train" not in suggested()
