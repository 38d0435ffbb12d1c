"""Time a 12-step plan among 2,000 unrelated skills, in 10,000 entities and 50,000 relations.

Run it with `python benchmarks/planner.py`. It writes a workspace of real files in a scratch folder.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import TypeVar

from memlens_core import Workbench
from memlens_core.planner import World

STEPS, UNRELATED, ENTITIES, RELATIONS = 12, 2_000, 10_000, 50_000
GOAL = f"state:stage-{STEPS}"
PER_FILE = 100
T = TypeVar("T")


def write_workspace(root: Path) -> None:
    """Every step has a costlier rival. Loose relations tie the plan's states to all the rest."""
    rng = random.Random(1)
    stages = [f"state:stage-{n}" for n in range(STEPS + 1)]
    others = [f"state:other-{n}" for n in range(UNRELATED)]
    skills = {
        f"{name}-{n}": (stages[n], stages[n + 1], cost)
        for n in range(STEPS)
        for name, cost in (("step", "low"), ("detour", "high"))
    }
    for n, state in enumerate(others):
        # Half of them can run at once, which is what defeats a blind search.
        skills[f"unrelated-{n}"] = stages[0] if n % 2 else rng.choice(others), state, "low"
    for name, (need, effect, cost) in skills.items():
        (root / "skills" / name).mkdir(parents=True)
        front = f"name: {name}\npreconditions: [{need}]\npostconditions: [{effect}]\ncost: {cost}"
        (root / "skills" / name / "SKILL.md").write_text(f"---\n{front}\n---\n")

    ids = stages + others
    ids += [f"entity:topic-{n}" for n in range(ENTITIES - len(skills) - len(ids))]
    edges: dict[str, list[str]] = {source: [] for source in ids}
    for _ in range(RELATIONS - 2 * len(skills)):
        source, target = rng.sample(ids, 2)
        kind = rng.choice(["SIMILAR", "SIMILAR", "EVIDENCE", "IMPLIES"])
        edges[source].append(f"  - {{source: {source}, relation: {kind}, target: {target}}}")
    (root / "memory").mkdir()
    for start in range(0, len(ids), PER_FILE):
        group = ids[start : start + PER_FILE]
        kinds = ("state" if node.startswith("state:") else "concept" for node in group)
        entities = [f"  - {{id: {i}, type: {kind}}}" for i, kind in zip(group, kinds, strict=True)]
        relations = [edge for node in group for edge in edges[node]]
        lines = ["---", "entities:", *entities, "relations:", *relations, "---", ""]
        (root / "memory" / f"{start}.ctxfst.md").write_text("\n".join(lines))


def report(
    label: str, prepare: Callable[[], T], work: Callable[[T], object], runs: int = 15
) -> None:
    """Only `work` is timed. On a busy machine, the CPU time is the steadier figure."""
    wall, cpu = [], []
    for _ in range(runs):
        prepared = prepare()
        began, used = time.perf_counter(), cpu_time()
        work(prepared)
        wall.append(1000 * (time.perf_counter() - began))
        cpu.append(1000 * (cpu_time() - used))
    figures = f"median {median(wall):7.1f}   worst {max(wall):7.1f}   CPU {median(cpu):7.1f}"
    print(f"{label:44} {figures} ms")


def cpu_time() -> float:
    return time.process_time() + os.times().children_user + os.times().children_system


def measure(root: Path) -> None:
    bench = Workbench(root, semantic="off")
    report("first indexing", lambda: bench, Workbench.refresh, runs=1)
    time.sleep(2)  # until then the index distrusts the files' timestamps, and reads them again
    bench.refresh()
    graph, world = bench.graph, bench.world
    print(f"{len(graph.declared())} entities, {len(graph.declared_relations())} relations")
    world.set_state("default", "state:stage-0")
    plan = world.plan("default", GOAL)
    assert plan.skills == tuple(f"step-{n}" for n in range(STEPS)) and plan.alternatives

    def cold() -> World:
        return Workbench(root, semantic="off").world

    unused = (f"state:other-{n}" for n in range(UNRELATED))

    def changed() -> World:
        """A new situation, so that the last answer cannot be given again."""
        world.set_state("default", next(unused))
        return world

    def planning(world: World) -> None:
        world.plan("default", GOAL)

    def running(command: list[str]) -> None:
        subprocess.run([sys.executable, "-m", "memlens", *command], check=True, capture_output=True)

    report("plan, cold (new Workbench, nothing cached)", cold, planning)
    report("plan, warm (after a change of state)", changed, planning)
    report("plan, unchanged (as at each keystroke)", lambda: world, planning)
    report("precheck, cold", cold, lambda world: world.precheck("default", "step-5"))
    command = ["plan", "--goal", GOAL, "-w", str(root)]
    report("memlens plan, the whole process", lambda: command, running, runs=5)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["MEMLENS_HOME"] = f"{scratch}/home"
        write_workspace(Path(scratch, "workspace"))
        measure(Path(scratch, "workspace"))
