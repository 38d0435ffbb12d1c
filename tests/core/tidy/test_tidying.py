"""Marks become one change: nothing is lost, nothing changes its meaning, and the agent is told."""

import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faults import opened
from memlens_core import MemlensError
from memlens_core.sources.document import read_document
from memlens_core.tidy.plan import Mark

AGENT = {
    "AGENTS.md": "- Be brief.\n",
    "SOUL.md": "- Be kind.\n",
    "memory/2026-01-05.md": "- Rain.\n",
}
USER = """\
# User

## Family
- 阿嬤 lives in 台南
- Pets:
  - a cat
  - a carp

## Garden

### Beds
| Bed | Crop |
|---|---|
| north | leeks |
| south | taro |

### Shed
```sh
open shed

lock shed
```

## Work
- Nights on Friday
"""


def lines(bench, first, last=None, path="USER.md"):
    return bench.files.open(path).to(first, last)


def tidied(bench, *marks):
    return bench.tidy.apply(bench.tidy.forecast(marks), bench.replays.snapshot(""))


def read(bench, path):
    return bench.files.on_disk(path).read_text("utf-8")


def everything(root):
    return {file: file.read_bytes() for file in root.rglob("*.md")}


@pytest.fixture
def bench(bench_of):
    return bench_of(AGENT | {"USER.md": USER})


def test_the_outline_has_sections_with_their_sizes_and_ages(bench_of):
    bench = bench_of(AGENT | {"USER.md": USER + "- Days on Monday (2026-01-02)\n"})
    user = next(file for file in bench.tidy.survey().files if file.text == "USER.md")
    sections = {part.text: part for part in user.children}
    assert list(sections) == ["User", "Family", "Garden", "Work"]
    assert [part.text for part in sections["Garden"].children] == ["Beds", "Shed"]
    assert sections["Family"].size == USER.index("\n## Garden") - USER.index("## Family")
    assert (sections["Work"].date, sections["Family"].date) == ("2026-01-02", None)


def test_a_moved_section_leaves_its_heading_and_a_pointer_and_one_undo_takes_all_back(bench):
    before, garden = everything(bench.root), lines(bench, 9, 22)
    assert bench.tidy.destinations(garden)[0] == "memory/garden.md"
    marks = bench.tidy.moving(garden, "garden"), bench.tidy.archiving(lines(bench, 7))
    assert bench.tidy.forecast(marks, tested=True).going
    assert everything(bench.root) == before
    tidied(bench, *marks, Mark(lines(bench, 24, 25), "delete"))
    assert read(bench, "USER.md") == (
        "# User\n\n## Family\n- 阿嬤 lives in 台南\n- Pets:\n  - a cat\n\n"
        "## Garden\n\n- [garden](memory/garden.md) — Garden, Beds, Shed\n\n"
    )
    moved = USER[USER.index("## Garden") : USER.index("\n## Work")]
    assert read(bench, "memory/garden.md") == f"# User\n\n{moved}"
    assert read(bench, "memory/user-archive.md") == "# User\n\n## Family\n- Pets:\n  - a carp\n"
    assert bench.search("carp").keyword_chunks[0].passage.role == "record"
    assert len(bench.edits.entries()) == 1
    bench.edits.undo()
    assert everything(bench.root) == before


def test_a_row_takes_its_header_and_a_second_move_joins_the_first(bench):
    tidied(bench, bench.tidy.moving(lines(bench, 14), "crops"))
    assert "| Bed | Crop |\n|---|---|\n| south | taro |" in read(bench, "USER.md")
    south = read(bench, "USER.md").splitlines().index("| south | taro |") + 1
    tidied(bench, bench.tidy.moving(lines(bench, south), "Crops"))
    crops = read(bench, "memory/crops.md")
    assert (crops.count("### Beds"), crops.count("|---|---|\n| "), "taro" in crops) == (1, 2, True)
    assert read(bench, "USER.md").count("(memory/crops.md)") == 1


def test_a_kept_line_keeps_what_it_stands_under(bench):
    tidied(bench, Mark(lines(bench, 3, 7), "delete"), Mark(lines(bench, 6), "keep"))
    assert read(bench, "USER.md").startswith("# User\n\n## Family\n- Pets:\n  - a cat\n\n## Garden")


MARKS = st.lists(
    st.tuples(
        st.integers(1, 25),
        st.integers(0, 12),
        st.sampled_from(["keep", "archive", "one", "two", "AGENTS.md"]),
    ),
    min_size=1,
    max_size=4,
)


def test_whatever_is_moved_each_line_still_stands_under_the_same_headings(bench):
    def said(path, data):
        passages = read_document(path, data).passages
        return Counter((p.context, p.columns, p.text) for p in passages if p.kind != "code")

    @settings(max_examples=60)
    @given(MARKS)
    def check(drawn):
        marks = []
        for first, more, fate in drawn:
            span = lines(bench, first, min(first + more, 25))
            if fate == "keep":
                marks.append(Mark(span, "keep"))
            else:
                tidy = bench.tidy
                marks.append(tidy.archiving(span) if fate == "archive" else tidy.moving(span, fate))
        after = {"USER.md": USER.encode()}
        after |= {file.path: file.after for file in bench.tidy.forecast(marks).change.files}
        now = sum((said(path, data) for path, data in after.items()), Counter())
        assert not said("USER.md", USER.encode()) - now
        assert set(USER.encode().splitlines()) - {b""} <= set(b"".join(after.values()).splitlines())
        assert all(data.count(b"```") % 2 == 0 for data in after.values())

    check()


def long_user(bench_of, more=()):
    hobbies = "".join(f"- Hobby number {n} takes up a whole evening\n" for n in range(80))
    health = "".join(f"- Allergy number {n} is mild\n" for n in range(60))
    user = f"# User\n\n## Hobbies\n{hobbies}\n## Health\n{health}"
    return bench_of(AGENT | {"USER.md": user} | dict(more))


def test_the_meter_is_the_hosts_own_count_and_the_replay_says_what_now_loads(bench_of):
    bench = long_user(bench_of)
    mark = bench.tidy.moving(lines(bench, 3, 83), "hobbies")
    forecast = bench.tidy.forecast([mark])
    assert [file.path for file in forecast.before.over] == ["USER.md"]
    replay = tidied(bench, mark)
    assert forecast.after.files == bench.agent.always_loaded()
    assert replay.verdict.message.code == "tidy.verdict_fits"
    gained = [line.text for line in replay.effect.gained]
    assert "- Allergy number 0 is mild" in gained
    assert "- Allergy number 59 is mild" not in gained  # the end of the file loaded all along
    assert replay.effect.shelved[0].text == "- Hobby number 0 takes up a whole evening"
    pointer = "- [hobbies](memory/hobbies.md) — Hobbies"
    assert [line.text for line in replay.effect.added] == [pointer]
    assert replay.copies == ()


def test_too_little_is_not_called_enough(bench_of):
    bench = long_user(bench_of)
    replay = tidied(bench, bench.tidy.moving(lines(bench, 4), "hobbies"))
    assert replay.verdict.tone == "warn"


def test_a_recall_test_that_would_break_is_known_before_and_after(bench_of):
    tests = "tests:\n  - query: Any allergy?\n    must: [Allergy number 59]\n"
    bench = long_user(bench_of, {"memlens.tests.yaml": tests})
    mark = Mark(lines(bench, 85, 145), "delete")
    assert len(bench.tidy.forecast([mark], tested=True).broken) == 1
    assert tidied(bench, mark).verdict.message.code == "tidy.verdict_broken"


def test_a_broken_test_file_is_reported_and_stops_nothing(bench_of):
    bench = long_user(bench_of, {"memlens.tests.yaml": "tests: ["})
    effect = tidied(bench, bench.tidy.archiving(lines(bench, 4))).effect
    assert (effect.tests, effect.untested.code) == (None, "proof.bad_file")


def test_claude_code_gets_a_line_in_its_list_where_it_still_reads(write):
    project = write({"CLAUDE.md": "# Rules\n\n## Release\n- Tag first\n\n## Style\n- Tabs\n"})
    memory = (
        Path.home() / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project)) / "memory"
    )
    memory.mkdir(parents=True)
    facts = "".join(f"- fact {n}\n" for n in range(210))
    (memory / "MEMORY.md").write_text(f"# Memory\n{facts}## Late\n- one\n- two\n")
    bench = opened(project)
    tidied(
        bench,
        bench.tidy.moving(lines(bench, 3, 4, "CLAUDE.md"), "release"),
        bench.tidy.moving(lines(bench, 212, 214, "@memory/MEMORY.md"), "late notes"),
        bench.tidy.archiving(lines(bench, 2, 3, "@memory/MEMORY.md")),
    )
    assert read(bench, "CLAUDE.md") == "# Rules\n\n## Style\n- Tabs\n"
    assert set((memory / "MEMORY.md").read_text("utf-8").splitlines()[1:4]) == {
        "- [release](release.md) — Release",
        "- [late notes](late%20notes.md) — Late",
        "- [memory-archive](memory-archive.md)",
    }
    assert (memory / "release.md").read_text().startswith('---\ndescription: "Release"\n---\n')
    assert [finding for finding in bench.check() if finding.kind in ("orphan", "dangling")] == []


def test_the_files_own_encoding_and_line_ends_stay(bench_of):
    family = "## 家人\r\n- 阿嬤住在台南，每個週末都會回去看她\r\n"
    text = f"# 使用者\r\n\r\n{family}\r\n## 工作\r\n- 星期五上夜班\r\n"
    bench = bench_of(AGENT | {"USER.md": text.encode("big5")})
    tidied(bench, bench.tidy.archiving(lines(bench, 3, 4)))
    assert (
        bench.root / "USER.md"
    ).read_bytes() == "# 使用者\r\n\r\n## 工作\r\n- 星期五上夜班\r\n".encode("big5")
    assert "阿嬤住在台南" in read(bench, "memory/user-archive.md")


@pytest.mark.parametrize(
    ("typed", "code"),
    [("USER.md", "same_file"), ("../out.md", "outside"), ("src/notes.md", "not_memory")],
)
def test_a_bad_destination_is_refused(bench, typed, code):
    with pytest.raises(MemlensError, match=code):
        bench.tidy.forecast([bench.tidy.moving(lines(bench, 4), typed)])


def test_marks_follow_their_lines_but_never_take_a_rewritten_one(bench):
    marks = [Mark(lines(bench, 25), "delete")]
    (bench.root / "USER.md").write_text(f"New first line\n\n{USER}", "utf-8")
    assert [mark.span.line for mark in bench.tidy.refreshed(marks)] == [27]
    (bench.root / "USER.md").write_text(USER.replace("Friday", "Sunday"), "utf-8")
    assert bench.tidy.refreshed(marks) == []
    with pytest.raises(MemlensError, match="changed"):
        bench.tidy.forecast(marks)


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("- [x] Book the van\n  - paid\n- [ ] Pack", [("done", "archive", 2, 3)]),
        ("- [x] Move house\n  - [ ] Return the keys", []),
        ("- ~~Call the bank~~", [("done", "archive", 2, 2)]),
        ("- ✅ May send drafts", []),
        ("- 2025-12-01 meeting is tomorrow", [("expired", "archive", 2, 2)]),
        ("- The van is parked behind the school\n" * 2, [("duplicate", "delete", 3, 3)]),
        ("- **Shoe size:**\n- **Height:** 170", [("template", "delete", 2, 2)]),
        ("- **生日：** *（還不知道）*", []),
        ("- Blood type: [O negative]", []),
        ("- **Motto:**\n  _(think of one)_\n\nProse.", []),
        ("[Never send money]", []),
        ("- Drinks tea\n\n_(but never after six)_", []),
        ("- **Tags:** [home, car]\n- **See:** [[Garden]]", []),
        ("- **Jobs:**\n  - backup\n- **Ports:**\n\n| a | b |\n|---|---|", []),
        ("```\n- [x] an example\n- Name:\n```", []),
    ],
)
def test_what_is_offered(bench_of, text, offered):
    removables = bench_of(AGENT | {"MEMORY.md": f"## Notes\n{text}\n"}).tidy.survey().removables
    assert [(s.reason, s.fate, s.span.line, s.span.end_line) for s in removables] == offered


def test_the_entries_of_hermes_stay_apart():
    folder = Path.home() / ".hermes/memories"
    folder.mkdir(parents=True)
    (folder / "MEMORY.md").write_text("one\n§\ntwo\n§\nthree\n§\nfour\n§\nfive", "utf-8")
    (folder / "USER.md").write_text("tea", "utf-8")
    bench = opened(folder)
    one, three, four = (lines(bench, line, path="MEMORY.md") for line in (1, 5, 7))
    tidy = bench.tidy
    tidied(bench, tidy.moving(one, "USER.md"), tidy.moving(four, "USER.md"), tidy.archiving(three))
    assert read(bench, "USER.md") == "tea\n§\none\n§\nfour"
    assert read(bench, "MEMORY.md") == "- [memory-archive](memory-archive.md)\n§\ntwo\n§\nfive"
