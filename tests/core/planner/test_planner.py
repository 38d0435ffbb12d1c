import itertools
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memlens import plan_words
from memlens.words import use_language
from memlens_core import MemlensError
from memlens_core.model import Span
from memlens_core.planner import plans as planner
from open_workbench import OpenWorkbench

PRICES = {"low": 1, "medium": 2, "high": 3}


def skill(name, needs="", gives="", cost="medium", idempotent=False):
    """A SKILL.md whose preconditions are on line 3. `!a` stands for `NOT a`."""
    needs = [need.replace("!", "NOT ") for need in needs.split()]
    front = (
        f"name: {name}\npreconditions: {json.dumps(needs)}\n"
        f"postconditions: {json.dumps(gives.split())}\ncost: {cost}\nidempotent: {idempotent}"
    )
    return {f"skills/{name}/SKILL.md": f"---\n{front}\n---\n"}


def relations(*lines, entities=()):
    parts = ["## Entities", *(f"- {e}" for e in entities), "## Relations"]
    return {"memory/map.ctxfst.md": "\n".join([*parts, *(f"- {line}" for line in lines)])}


@pytest.fixture
def world_of(bench_of):
    def world_of(*files, active=""):
        world = bench_of({path: text for file in files for path, text in file.items()}).world
        for state in active.split():
            world.set_state("s", state)
        return world

    return world_of


def reasons(plan):
    return {c.skill.id: c.reason.code.removeprefix("world.") for c in plan.next.rejected}


def causes(plan):
    return [(o.reason.code.removeprefix("world."), str(o.condition)) for o in plan.obstacles]


ROUTES = (
    skill("taxi", "", "there", "high"),
    skill("walk", "", "stop", "low"),
    skill("bus", "stop", "there", "low"),
)


def test_fewest_steps_or_lowest_cost(world_of):
    world = world_of(*ROUTES)
    short, cheap = world.plan("s", "there"), world.plan("s", "there", cheapest=True)
    assert (short.skills, short.cost) == (("taxi",), 3)
    assert (cheap.skills, cheap.cost) == (("walk", "bus"), 2)
    assert [a.reason.code for a in short.alternatives] == ["world.alternative_longer"]
    assert [a.reason.code for a in cheap.alternatives] == ["world.alternative_costlier"]


def test_critique(world_of):
    world = world_of(*ROUTES)
    assert world.plan("s", "there", avoid=["taxi"]).skills == ("walk", "bus")
    forced = world.plan("s", "there", first="walk")
    assert forced.skills == ("walk", "bus")
    assert forced.next.winner.reason.code == "world.won_forced"
    assert causes(world.plan("s", "there", first="bus")) == [("first_lacks", "stop")]
    assert causes(world.plan("s", "there", avoid=["taxi", "walk"])) == [
        ("barred", "there"),
        ("barred", "stop"),
    ]
    with pytest.raises(MemlensError, match="first_avoided"):
        world.plan("s", "there", avoid=["taxi"], first="taxi")
    assert world.plan("s", "there").skills == ("taxi",)


def test_a_step_lists_only_what_it_newly_adds(world_of):
    world = world_of(skill("a", "old !new", "old new"), skill("b", "new", "new end"), active="old")
    first, second = world.plan("s", "end").steps
    assert list(map(str, first.met)) == ["old", "NOT new"]
    assert [list(map(str, step.added)) for step in (first, second)] == [["new"], ["end"]]
    assert first.span == Span.at("skills/a/SKILL.md", 2)


def test_a_causal_route_beats_a_cheaper_similar_one(world_of):
    world = world_of(
        skill("finish", "draft", "end"),
        skill("write", "", "draft", "high"),
        skill("browse", "", "mood", "low"),
        skill("survey", "", "proof", "low"),
        skill("nap", "", "rest", "low"),
        relations("mood SIMILAR end", "proof EVIDENCE end"),
    )
    plan = world.plan("s", "end")
    assert plan.next.winner.skill.id == "write"
    routes = {
        c.skill.id: (c.route.kind, c.route.distance, c.route.via.type)
        for c in (plan.next.winner, *plan.next.rejected)
        if c.route
    }
    assert routes == {
        "write": ("causal", 2, "REQUIRES"),
        "finish": ("causal", 0, "LEADS_TO"),
        "survey": ("indirect", 2, "EVIDENCE"),
        "browse": ("similar", 3, "SIMILAR"),
    }
    assert reasons(plan) == {
        "survey": "lost_route",
        "browse": "lost_route",
        "finish": "lacks",
        "nap": "no_route",
    }


def test_then_cost_distance_effects_and_name(world_of):
    world = world_of(
        skill("best", "", "end extra", "low"),
        skill("twin", "", "end extra", "low"),
        skill("plain", "", "end", "low"),
        skill("far", "", "half", "low"),
        skill("dear", "", "end", "high"),
        skill("rest", "half", "end"),
    )
    assert list(reasons(world.plan("s", "end")).items())[:4] == [
        ("twin", "lost_name"),
        ("plain", "lost_effects"),
        ("far", "lost_distance"),
        ("dear", "lost_cost"),
    ]


def test_the_next_action_is_no_dead_end(world_of):
    world = world_of(
        skill("seal", "", "sealed", "low"),
        skill("fill", "!sealed", "filled", "high"),
        skill("post", "sealed filled", "end"),
        skill("bait", "", "half", "low"),
        skill("stuck", "half never", "end"),
    )
    plan = world.plan("s", "end")
    assert plan.skills == ("fill", "seal", "post")
    assert plan.next.winner.skill.id == "fill"
    assert (reasons(plan)["seal"], reasons(plan)["bait"]) == ("dead_end", "no_route")


@pytest.mark.parametrize("idempotent", [True, False])
def test_a_completed_skill_comes_again_only_if_idempotent_and_useful(world_of, idempotent):
    world = world_of(skill("a", "", "half", idempotent=idempotent), skill("b", "half", "end"))
    world.apply_success("s", "a")
    assert world.plan("s", "end").next.winner.skill.id == "b"
    world.unset_state("s", "half")
    assert world.plan("s", "end").skills == (("a", "b") if idempotent else None)


def test_a_failed_skill_is_routed_around_or_unblocked_first(world_of):
    world = world_of(*ROUTES)
    world.apply_failure("s", "taxi")
    world.apply_failure("s", "bus")
    plan = world.plan("s", "there")
    assert plan.skills == ("walk", "bus")
    assert reasons(plan)["taxi"] == "bar_blocked"
    assert world.plan("s", "there", first="taxi").skills == ("taxi",)
    world.unset_state("s", "taxi")
    assert world.plan("s", "there").skills == ("taxi",)


def test_no_plan_names_the_root_cause_and_its_line(world_of):
    plan = world_of(skill("a", "key", "half"), skill("b", "half", "end")).plan("s", "end")
    assert (plan.status, plan.skills, causes(plan)) == ("impossible", None, [("unproduced", "key")])
    assert plan.obstacles[0].span == Span.at("skills/a/SKILL.md", 3)


@pytest.mark.parametrize(
    ("files", "active", "expected"),
    [
        (
            [skill("a", "egg", "hen"), skill("b", "hen", "egg"), skill("c", "hen", "end")],
            "",
            [("cycle", "egg"), ("cycle", "hen")],
        ),
        ([skill("a", "!wet", "end")], "wet", [("already_active", "NOT wet")]),
        (
            [skill("a", "!y", "x"), skill("b", "!x", "y"), skill("c", "x y", "end")],
            "",
            [("clash", "NOT y"), ("clash", "NOT x")],
        ),
        ([skill("a", "end", "x")], "", [("goal_unproduced", "end")]),
    ],
)
def test_other_obstacles(world_of, monkeypatch, files, active, expected):
    plan = world_of(*files, active=active).plan("s", "end")
    assert causes(plan) == expected
    for language in "zh", "en":
        monkeypatch.setenv("MEMLENS_LANG", language)
        use_language()
        problems = [line for line in plan_words.plan_lines(plan) if line.role == "problem"]
        assert [line.span for line in problems] == [o.span for o in plan.obstacles]


def test_a_search_that_hits_its_limit_says_so(world_of, monkeypatch):
    monkeypatch.setattr(planner, "EFFORT", 5)
    plan = world_of(*ROUTES).plan("s", "there")
    assert (plan.status, plan.skills, plan.obstacles) == ("limit", None, ())
    assert "may still exist" in plan_words.plan_lines(plan)[0].text


def test_independent_steps_are_not_tried_in_every_order(world_of):
    parts = [f"part{n}" for n in range(30)]
    files = [skill("assemble", " ".join(parts), "end")]
    for part in parts:
        for way, cost in ("buy", "high"), ("make", "low"):
            files += [skill(f"prepare-{way}-{part}", "", f"{way}-{part}-ready")]
            files += [skill(f"{way}-{part}", f"{way}-{part}-ready", part, cost)]
    plan = world_of(*files).plan("s", "end")
    assert (len(plan.steps), plan.cost) == (61, 92)


def test_relations_count_as_conditions_and_a_skill_may_be_required(world_of):
    world = world_of(
        relations(
            "entity:ship REQUIRES entity:test",
            "entity:ship REQUIRES NOT state:frozen",
            "entity:ship LEADS_TO state:live",
            "goal:launch REQUIRES state:live",
            entities=[
                "entity:ship | tool | x",
                "entity:test | skill | x",
                "goal:launch | goal | x",
            ],
        )
    )
    for goal in "state:live", "ship", "launch":
        assert world.plan("s", goal).skills == ("entity:test", "entity:ship")
    world.apply_success("s", "test")
    assert world.plan("s", "launch").skills == ("entity:ship",)
    world.apply_success("s", "ship")
    assert world.plan("s", "launch").skills == ()


def test_a_required_skill_is_offered_though_its_postconditions_hold(world_of):
    world = world_of(skill("test", "", "green"), skill("ship", "test", "live"), active="green")
    plan = world.plan("s", "live")
    assert (plan.skills, plan.next.winner.skill.id) == (("test", "ship"), "test")


def stand_in(conditions):
    entity = f"id: entity:bake, name: Baking, type: action, related_skills: [bake], {conditions}"
    return {"memory/actions.md": f"---\nentities:\n  - {{{entity}}}\n---\n"}


def test_an_action_and_its_skill_file_are_one_skill(world_of):
    world = world_of(
        skill("bake", "", "bread", "low"),
        skill("heat", "", "hot"),
        stand_in("preconditions: [hot], postconditions: [bread, smell]"),
    )
    plan = world.plan("s", "bread")
    assert (plan.skills, plan.alternatives) == (("heat", "bake"), ())
    assert list(map(str, plan.steps[1].added)) == ["bread"]
    assert reasons(plan)["entity:bake"] == "stands_for"
    assert world.plan("s", "smell").skills == ("heat", "entity:bake")
    assert world.plan("s", "smell", avoid=["bake"]).skills is None


def test_a_bare_skill_file_takes_its_conditions_from_the_action(world_of):
    world = world_of(skill("bake", cost="high"), stand_in("postconditions: [bread]"))
    plan = world.plan("s", "bread")
    assert (plan.skills, plan.cost) == (("bake",), 3)
    assert world.apply_success("s", "Baking").completed_skills == ("bake",)


def test_the_plan_follows_an_edit(bench_of, write):
    bench = bench_of(skill("ship", "", "live") | skill("test", "", "tested"))
    assert bench.world.plan("s", "live").skills == ("ship",)
    write(skill("ship", "tested", "live"))
    bench.refresh()
    assert bench.world.plan("s", "live").skills == ("test", "ship")


def brute_force(skills, start, goal, key):
    """Try every order of every subset."""

    def works(order):
        facts = set(start)
        for needs, gives, _ in order:
            if any((need.lstrip("!") in facts) == need.startswith("!") for need in needs):
                return False
            facts |= set(gives)
        return goal in facts

    orders = (o for n in range(len(skills) + 1) for o in itertools.permutations(skills, n))
    return min(map(key, filter(works, orders)), default=None), works


@pytest.fixture
def empty(write):
    bench = OpenWorkbench(write({}), semantic="off")
    bench.refresh()
    return bench


@settings(max_examples=300)
@given(seed=st.integers(), cheapest=st.booleans())
def test_plans_are_valid_and_optimal(empty, seed, cheapest):
    rng, states = random.Random(seed), ["a", "b", "c", "d", "end"]
    skills = {}
    for number in range(6):
        gives = rng.sample(states[:-1], rng.randint(1, 2)) if number else ["end"]
        needs = rng.sample(states[:-1], rng.choice([0, 0, 1, 1, 2]) if number else 3)
        needs = [("!" if rng.random() < 0.2 else "") + need for need in needs]
        skills[f"k{number}"] = needs, gives, rng.choice(list(PRICES))
    files = {"memory/states.md": "---\nentities: [{id: a, type: state}]\n---\n"}
    for name, (needs, gives, cost) in skills.items():
        files |= skill(name, " ".join(needs), " ".join(gives), cost)
    start = rng.choice([[], ["a"]])

    def key(order):
        measures = len(order), sum(PRICES[cost] for _, _, cost in order)
        return measures[::-1] if cheapest else measures

    least, works = brute_force(list(skills.values()), start, "end", key)
    with empty.index.dry_run({path: text.encode() for path, text in files.items()}):
        session = "started" if start else "fresh"
        for state in start:
            empty.world.set_state(session, state)
        plan = empty.world.plan(session, "end", cheapest=cheapest)
        if least is None:
            assert plan.status == "impossible"
            assert plan.obstacles
            return
        order = [skills[name] for name in plan.skills]
        assert works(order)
        assert key(order) == least
        for other in plan.alternatives:
            order = [skills[step.id] for step in other.skills]
            assert works(order)
            assert key(order) >= least
        assert empty.world.plan(session, "end", first=plan.next.winner.skill.id).skills
