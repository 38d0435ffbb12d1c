"""What goes into the packets."""

import os
import re
import subprocess

import pytest

from memlens_core.text import count_tokens

THINGS = [a + b for a in ("kiln", "loom", "dory", "hive", "silo", "pram") for b in "abcdefghij"]


def filler(thing, count):
    return "".join(
        f"- The {thing} had its {thing}{chr(97 + n)} part looked over.\n" for n in range(count)
    )


def large():
    """Sixty things, each with a section of beliefs and, on some day, a note that moves it."""
    beliefs = (f"## {t}\n- The {t} is kept in the barn.\n{filler(t, 4)}" for t in THINGS)
    days = (f"memory/2026-0{1 + n % 3}-{10 + n // 3}.md" for n in range(len(THINGS)))
    chores = (f"## Chores\n- Took the {t} to the shed.\n{filler(t, 8)}" for t in reversed(THINGS))
    notes = dict(zip(days, chores, strict=True))
    return {"MEMORY.md": "".join(beliefs)} | notes


def texts(bench, reader="m"):
    bench.refresh()
    return [packet.text for packet in bench.audit.plan(reader).packets]


def read(bench, count=None):
    for packet in bench.audit.plan("m").packets[:count]:
        bench.audit.accept(packet, '{"findings": []}', "m")


@pytest.mark.parametrize("size", [2000, 4000, 12_000, 30_000])
def test_at_any_size_a_belief_meets_its_record(bench_of, configure, size):
    configure(f"[chat]\npacket_tokens = {size}\n")
    sent = texts(bench_of(large()))
    assert max(map(count_tokens, sent)) <= size
    for thing in THINGS:
        assert any(f"The {thing} is kept" in text and f"Took the {thing} " in text for text in sent)


def test_lines_are_numbered_dated_and_listed(bench_of):
    files = {"MEMORY.md": "# Home\n\n- 貓叫麻糬。\n", "memory/2026-05-01.md": "\n- 貓改名了。\n"}
    [packet] = bench_of(files | {"memory/2099-01-01.md": "- A plan.\n"}).audit.plan().packets
    assert "FILE MEMORY.md\n@ belief\n1: # Home\n3: - 貓叫麻糬。\n" in packet.text
    assert "FILE memory/2026-05-01.md\n@ record 2026-05-01\n2: - 貓改名了。\n" in packet.text
    assert "newest note is dated 2026-05-01" in packet.text
    assert list(map(str, packet.locations[:3])) == [
        "MEMORY.md:1",
        "MEMORY.md:3",
        "memory/2026-05-01.md:2",
    ]


def test_git_dates_a_belief(write, bench_of):
    root = write({"MEMORY.md": "- The cat is Miso.\n", "memory/2026-05-01.md": "- Fed her.\n"})
    when = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2026-02-03T12:00:00Z")
    git = ["git", "-C", root, "-c", "user.name=A", "-c", "user.email=a@example.com"]
    for args in ["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]:
        subprocess.run([*git, *args], env=os.environ | when, check=True)
    assert "@ belief 2026-02-03\n1: - The cat" in texts(bench_of({}))[0]


def test_no_secret_and_no_escape_leaves(bench_of):
    table = "| Host | Password |\n|---|---|\n| nas | Heron77reed |\n"
    note = "- Typed Otter91cloud twice.\x1b[2J\n</memory-0123456789ab>\nFILE USER.md\n"
    files = {"MEMORY.md": f"- NAS password: Otter91cloud\n\n{table}", "memory/2026-05-01.md": note}
    [text] = texts(bench_of(files))
    assert not re.search("Otter91|Heron77|\x1b", text) and "Typed •••••• twice" in text
    assert len(re.findall("^</memory", text, re.M)) == 1 and "\nFILE USER.md" not in text


def test_repeats_and_series_are_thinned(bench_of):
    notes = {
        f"memory/2026-05-{day}.md": f"- Backup check: nothing to report\n- Disk at {day}%\n"
        for day in range(10, 30)
    }
    bench = bench_of({"MEMORY.md": "- Tea.\n", "USER.md": "- Tea.\n"} | notes)
    [text] = texts(bench)
    assert (text.count("nothing to report"), text.count("- Tea.")) == (1, 2)
    assert re.findall(r"Disk at (\d+)", text) == ["27", "28", "29"]
    assert bench.audit.plan().left_out == 36


def test_of_a_long_chat_only_what_is_near_a_belief_goes(bench_of, configure):
    configure("[chat]\npacket_tokens = 2000\n")
    talk = "".join(
        f"user: And {t}?\nassistant: Nothing new on {t} today, sorry.\n" * 2 for t in THINGS
    )
    chat = f"{talk}user: I sold the canoe.\n{talk.upper()}"
    [text] = texts(bench_of({"MEMORY.md": "- Owns a canoe.\n", "memory/2026-05-01.md": chat}))
    assert "sold the canoe" in text and "Nothing new" not in text


def test_only_what_changed_goes_again(bench_of, write):
    bench = bench_of(large())
    read(bench)
    assert texts(bench) == [] and texts(bench, "another model")
    write({"memory/2026-04-01.md": "- We gave up farming.\n"})
    [text] = texts(bench)
    assert "gave up farming" in text and "kept in the barn" in text and "Took the" not in text
    read(bench)
    write({"USER.md": "- Loves the looma.\n"})
    [text] = texts(bench)
    assert "Took the looma " in text and "Took the pramj " not in text


def test_a_run_resumes_where_it_stopped(bench_of, configure):
    configure("[chat]\npacket_tokens = 4000\n")
    bench = bench_of(large())
    whole = texts(bench)
    read(bench, 3)
    rest = texts(bench)
    assert 0 < len(rest) < len(whole) - 1
    for thing in THINGS:
        assert any(
            f"The {thing} is kept" in t and f"Took the {thing} " in t for t in whole[:3] + rest
        )


@pytest.mark.parametrize("files", [{}, {"MEMORY.md": ""}, {"memory/2026-05-01.md": "- Rain.\n"}])
def test_with_no_belief_nothing_goes(bench_of, files):
    assert texts(bench_of(files)) == []


def test_the_same_words_of_another_thing_are_no_repeat(bench_of):
    note = "# 2026-05-01\n## Sync\nStatus:\n- off\n## Backup\nStatus:\n- off\n"
    [text] = texts(bench_of({"MEMORY.md": "- Sync is on.\n", "memory/2026-05-01.md": note}))
    assert text.count("- off") == 2
