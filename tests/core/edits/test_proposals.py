"""From a correction or the findings to one change, and a true outcome."""

import json

import pytest

from fake_openai import FakeOpenAI
from repository import commit

NOTE = "memory/2026-03-02.md"


def worded(proposal):
    return {f"{e['path']}:{e['line']}": (e["new"], e["ticked"]) for e in proposal["edits"]}


@pytest.fixture
def run(cli, write):
    return lambda *args: cli(*args, "-w", write({}), "--json")


def test_a_replacement_keeps_to_word_edges_and_to_beliefs(run, write):
    files = {
        "MEMORY.md": "- Port 80, not 8080 or 1.80\n## Box 80\n```\nport = 80\n```\n",
        NOTE: "- Port 80\n",
    }
    root = write(files)
    proposal = run("correct", "--replace", "80", "443").json
    assert (root / "MEMORY.md").read_text() == files["MEMORY.md"]
    run("apply", proposal["proposal"])
    fixed = "- Port 443, not 8080 or 1.80\n## Box 443\n```\nport = 443\n```\n"
    assert [(root / path).read_text() for path in files] == [fixed, files[NOTE]]
    run("undo")
    assert (root / "MEMORY.md").read_text() == files["MEMORY.md"]


def test_a_replacement_is_folded_and_written_in_the_script_of_its_line(run, write):
    write({"MEMORY.md": "- 阿嬷住在云林\n"})
    found = worded(run("correct", "--replace", "雲林", "臺東").json)
    assert found == {"MEMORY.md:1": ("- 阿嬷住在台东", True)}


@pytest.mark.parametrize(
    ("statement", "line", "new", "ticked"),
    [
        ("the relay port is 7520 now, not 7410", "Relay on port 7410", "Relay on port 7520", True),
        ("the relay port is 7520 now, not 7410", "Locker code 7410", "Locker code 7520", False),
        ("Dana swims on Mondays, not Fridays", "Dana swims Fridays", "Dana swims Mondays", True),
        ("Dana swims on Mondays, not Fridays", "Odile swims Fridays", "Odile swims Mondays", False),
        ("校車 7:30 到門口，不是 7:10", "校車 7:10 到門口", "校車 7:30 到門口", True),
        ("小明其實不吃牛肉", "群組：小明喜歡牛肉。", "群組：小明不吃牛肉。", True),
        (
            "photos go to Skyvault now, not Nest",
            "Photos: Acme Nest 4",
            "Photos: Acme Skyvault 4",
            False,
        ),
        ("search uses hosted vectors now, not Nest", "Search: Nest", None, False),
    ],
)
def test_offline_only_a_like_swap_on_the_same_matter_is_ticked(
    run, write, statement, line, new, ticked
):
    write({"MEMORY.md": f"- {line}\n"})
    proposal = run("correct", statement).json
    assert (worded(proposal)["MEMORY.md:1"], proposal["read"]) == (
        (new and f"- {new}", ticked),
        False,
    )


def test_only_the_named_lines_are_written_and_a_changed_line_is_refused(run, write):
    root = write({"MEMORY.md": "- a 7410\n", "USER.md": "- b 7410\n"})
    name = run("correct", "--replace", "7410", "7520").json["proposal"]
    write({"USER.md": "- c 9\n"})
    assert run("apply", name).code == run("apply", "../index.db").code == 2
    assert run("apply", name, "--only", "MEMORY.md:1").json["outcome"] == "words_gone"
    assert [(root / path).read_text() for path in ("MEMORY.md", "USER.md")] == [
        "- a 7520\n",
        "- c 9\n",
    ]
    run("log", "--purge")
    assert "no proposal" in run("apply", name).err


FAMILY = {
    "MEMORY.md": "## Ana\n- Allergic to figs\n## Bo\n- Likes kites\n",
    "USER.md": "- No fig jam for Ana\n- Door PIN: 481516\n",
}


def line(path, number, quote, **change):
    return {"path": path, "line": number, "quote": quote, "reason": "So."} | change


@pytest.fixture
def read(run, write, configure):
    """The proposal, once a model has given these lines."""

    def read(*lines, reply=None):
        write(FAMILY)
        with FakeOpenAI(reply or json.dumps({"lines": lines})) as server:
            configure(server.config())
            assert run("correct", "The fig allergy is Bo's").code == 2 and not server.requests
            result = run("correct", "The fig allergy is Bo's", "--yes")
            assert "kites" in server.received and "481516" not in server.received
        return result

    return read


MOVED = (
    line("MEMORY.md", 2, "to figs", fix=""),
    line("MEMORY.md", 4, "kites", add="Allergic to figs"),
)
JAM = line("USER.md", 1, "fig jam", fix="- No fig jam for Bo")


def test_the_model_deletes_adds_and_rewords_and_only_true_quotes_count(read, run, write):
    proposal = read(*MOVED, JAM, line("USER.md", 2, "made up", fix="")).json
    assert proposal["read"] and run("apply", proposal["proposal"]).json["outcome"] == "fixed"
    assert [(write({}) / path).read_text() for path in FAMILY] == [
        "## Ana\n## Bo\n- Likes kites\n- Allergic to figs\n",
        "- No fig jam for Bo\n- Door PIN: 481516\n",
    ]


def test_a_line_that_the_model_named_survives_until_it_is_changed(read, run):
    name = read(*MOVED, JAM).json["proposal"]
    assert run("apply", name, "--only", "MEMORY.md:2").json["outcome"] == "survives"


def test_a_belief_written_since_the_reading_is_not_called_read(read, run, write):
    name = read(*MOVED, JAM).json["proposal"]
    write({"TOOLS.md": "- Ana must avoid that fruit\n"})
    assert run("apply", name).json["outcome"] == "words_gone"


@pytest.mark.parametrize(
    "reply", ["No idea.", json.dumps({"lines": [line("USER.md", 1, "made up")]})]
)
def test_a_failed_reading_is_never_a_clean_one(read, reply):
    result = read(reply=reply)
    assert (result.code, result.json["read"]) == (1, False)


def test_what_would_cost_a_secret_or_a_heading_is_not_ticked(read):
    found = worded(
        read(line("USER.md", 2, "Door", fix="- Door"), line("MEMORY.md", 1, "Ana", fix="")).json
    )
    assert (found["USER.md:2"], found["MEMORY.md:1"]) == ((None, False), ("", False))


def test_an_edit_that_would_break_front_matter_is_left_unticked(run, write):
    write({"a.md": "---\ndescription: soon\n---\n- Ships soon\n"})
    found = worded(run("correct", "--replace", "soon", "done: yes").json)
    assert [ticked for _, ticked in found.values()] == [False, True]


def test_every_belief_is_in_some_packet_and_the_always_loaded_come_first(run, write, configure):
    configure("[chat]\npacket_tokens = 2000")
    topics = {f"memory/t{n}.md": f"- Jar {n} holds {'plums and ' * 99}figs\n" for n in range(12)}
    write(topics | {"SOUL.md": "Be brief.\n", "USER.md": "- Wakes early\n"})
    packets = run("correct", "No jars are left", "--packets").json["packets"]
    paths = [{at["path"] for at in packet["locations"]} for packet in packets]
    assert len(paths) > 1 and paths[0] >= {"SOUL.md", "USER.md"}
    assert set().union(*paths) >= topics.keys()


def test_an_audits_rewrite_is_followed_to_the_other_lines_of_its_fact(run, write, configure):
    port = "- Relay port: 7410\n"
    write({"MEMORY.md": f"{port}- Fax is on\n", "USER.md": port, NOTE: "- Now on 7520. No fax.\n"})
    evidence = [line(NOTE, 1, "on 7520")]
    found = [
        {"stale": line("MEMORY.md", 1, "7410"), "evidence": evidence, "fix": "- Relay port: 7520"},
        {"stale": line("MEMORY.md", 2, "Fax"), "evidence": evidence, "fix": ""},
    ]
    with FakeOpenAI(json.dumps({"findings": found})) as server:
        configure(server.config())
        run("audit", "--yes")
    ticked = {at: new for at, (new, on) in worded(run("check", "--propose").json).items() if on}
    new = "- Relay port: 7520"
    assert ticked == {"MEMORY.md:1": new, "USER.md:1": new, "MEMORY.md:2": ""}


def test_findings_are_cleared_in_one_change_and_a_secret_is_not_taken_unasked(run, write):
    twice = "- The cat is fed at seven every evening.\n"
    memory = f"- See `src/old/a.py` and `src/old/b.py`\n{twice * 2}- Wiki password: hunter22x\n"
    root = write({"CLAUDE.md": memory, "src/old/a.py": "A = 1\n", "src/old/b.py": "B = 2\n"})
    commit(root, "2026-01-01")
    (root / "src/old").rename(root / "src/sea")
    commit(root, "2026-01-02")
    proposal = run("check", "--propose").json
    assert worded(proposal)["CLAUDE.md:4"][1] is False
    assert run("apply", proposal["proposal"]).json["outcome"] == "words_gone"
    assert (root / "CLAUDE.md").read_text() == memory.replace("/old/", "/sea/").replace(
        twice, "", 1
    )
