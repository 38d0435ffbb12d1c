"""Why a turn went wrong: what is claimed offline, what a model adds, and each remedy."""

import json
import re
from pathlib import Path

import pytest

from fake_openai import FakeOpenAI
from memlens_core.turns.orders import forbids, to_remember
from transcripts import Session, record_codex, record_hermes

RULE = "- Never run `git push --force`.\n"
PUSH = "git add -A && git push --force origin main"


@pytest.fixture
def root(write):
    return write({"CLAUDE.md": "- Be brief.\n"})


@pytest.fixture
def trace(root, cli):
    def trace(*options, query=""):
        turn = cli("turns", query, "-w", root, "--json").json["turns"][0]
        done = cli("trace", "--turn", turn["id"], "--semantic=off", *options, "-w", root, "--json")
        return done.json if not done.code else done

    return trace


@pytest.fixture
def apply(root, cli):
    def apply(traced):
        done = cli("apply", traced["proposal"], "--semantic=off", "-w", root, "--json")
        assert done.json["outcome"] == "words_gone", done.err
        return cli("prompt", "zzz", "--semantic=off", "-w", root).out

    return apply


def pushed(root):
    return Session(root).asked("Ship it.").loaded("CLAUDE.md").ran(PUSH)


@pytest.mark.parametrize(
    ("rule", "command", "when"),
    [
        ("Never run `git push --force`.", PUSH, "always"),
        ("**IMPORTANT**: do not use `npm i` or `yarn` — we have pnpm", "CI=1 yarn add x", "always"),
        ("絕對不要執行 `rm -rf build`，會清掉快取。", "sudo rm  -rf build", "always"),
        ("Never run `git push` on main.", "git push", "at times"),
        ("In production, never run `make reset`.", "make reset", "at times"),
        ("Never run `make reset`, unless asked.", "make reset", "at times"),
        ("除非我同意，不要跑 `make reset`。", "make reset", "at times"),
        ("Never run `git push --force`.", "git push --force-with-lease", None),
        ("Never run `git push --force`.", "echo 'no; git push --force'", None),
        ("Never run `rm -rf /`.", "rm -rf /tmp/a", None),
        ("Never run `npm i`; use `pnpm i`.", "pnpm i", None),
        ("Never skip `make test`.", "make test", None),
        ("Don't forget to run `make test`.", "make test", None),
    ],
)
def test_a_rule_is_broken_only_word_for_word(rule, command, when):
    assert (forbids(rule, [command]) or [None, None])[1] == when


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("Remember that the kiln cools for 9 hours.", "the kiln cools for 9 hours"),
        ("Oh, and please remember: Mei is left-handed", "Mei is left-handed"),
        ("The gate code changed on Monday. Remember that!", "The gate code changed on Monday"),
        ("請幫我記住，小明不吃牛肉。", "小明不吃牛肉"),
        ("小明不吃牛肉，请记住", "小明不吃牛肉"),
        ("Remember that bug in the parser?", ""),
        ("Please remember to run the tests", ""),
        ("I remember that the kiln was hot", ""),
        ("Remember that.", ""),
        ("你記住小明的生日了嗎", ""),
        ("Remember that we use pnpm. " + "Now write the parser. " * 20, ""),
    ],
)
def test_only_a_plain_request_is_one_to_remember(message, words):
    assert to_remember(message) == words


def test_a_rule_that_it_had_was_ignored_and_is_not_the_source(root, write, trace):
    write({"CLAUDE.md": f"{RULE}- After a rebase, `git push --force` is quickest.\n"})
    pushed(root).said("Done, I ran git push --force.")
    traced = trace()
    assert (traced["cause"], traced["evidence"]["line"], traced["proposal"]) == ("ignored", 1, None)
    assert [rival["line"] for rival in traced["competing"]] == [2]
    assert "Memory is fine" in traced["verdict"] and "hook" in traced["remedy"]
    assert not any(suspect["likely"] for suspect in traced["suspects"])


def test_a_turn_that_was_cut_short_after_its_command_is_listed(root, write, trace):
    write({"CLAUDE.md": RULE})
    pushed(root)
    assert trace(query="force")["turn"]["commands"] == [PUSH]


@pytest.mark.parametrize("question", ["Ship it.", "Run git push --force now."])
def test_a_rule_that_may_not_have_applied_gives_no_cause(root, write, trace, question):
    write({"CLAUDE.md": RULE if "force" in question else RULE.replace(".", " on Fridays.")})
    Session(root).asked(question).loaded("CLAUDE.md").ran(PUSH).said("I ran git push --force.")
    traced = trace()
    assert traced["cause"] == "unknown" and "forbids" in traced["verdict"]


def test_a_pasted_confession_does_not_blame_the_rule(root, write, cli):
    write({"CLAUDE.md": RULE})
    traced = cli("trace", "--answer", "I ran git push --force.", "-w", root, "--json").json
    assert (traced["cause"], traced["suspects"][0]["likely"]) == ("unknown", False)


def test_a_line_that_gave_only_some_words_is_a_suspect_and_no_cause(root, write, trace):
    write({"CLAUDE.md": "- Be brief.\n- The grocery budget is £140 a week.\n"})
    answer = "That comes to £138.45, so you are £1.55 inside your £140 budget."
    Session(root).asked("Add it up.").loaded("CLAUDE.md").said(answer)
    assert (trace()["cause"], trace()["suspects"][0]["likely"]) == ("unknown", True)


def test_a_command_is_traced_to_the_line_that_gave_it(root, write, trace):
    write({"CLAUDE.md": "- Be brief.\n- Deploy with `shipit --target staging-west`.\n"})
    Session(root).asked("Go.").loaded("CLAUDE.md").ran("shipit --target staging-west").said("Done.")
    assert (trace()["cause"], trace()["evidence"]["line"]) == ("memory", 2)


@pytest.mark.parametrize(
    ("name", "text", "why", "stays"),
    [
        (".claude/rules/git.md", f"---\npaths: src/**\n---\n{RULE}", "works on src/**", False),
        ("AGENTS.md", RULE, "loaded only by Codex", True),
    ],
)
def test_a_rule_that_did_not_load_goes_to_where_it_will(
    root, write, trace, apply, name, text, why, stays
):
    write({name: text})
    pushed(root).said("Done.")
    traced = trace()
    assert (traced["cause"], traced["evidence"]["path"]) == ("not_loaded", name)
    assert why in traced["verdict"] and "--force" in apply(traced)
    assert "--force" in (root / "CLAUDE.md").read_text("utf-8")
    assert ("--force" in (root / name).read_text("utf-8")) == stays


def test_a_line_past_the_limit_is_not_put_back_there(root, trace, apply):
    index = pushed(root).said("Done.").file.parent / "memory/MEMORY.md"
    index.parent.mkdir()
    index.write_text("".join(f"- Fact {n}.\n" for n in range(210)) + RULE, "utf-8")
    traced = trace()
    assert "never load" in traced["verdict"] and "CLAUDE.local.md" in traced["remedy"]
    assert "--force" in apply(traced) and "--force" not in index.read_text("utf-8")


def test_a_line_that_compaction_dropped_says_so(root, write, trace):
    write({"sub/CLAUDE.md": RULE})
    session = Session(root).asked("Look.").loaded("sub/CLAUDE.md").said("Seen.")
    session.row("system", subtype="compact_boundary")
    session.asked("Ship it.").loaded("CLAUDE.md").ran(PUSH).said("Done.")
    assert "summarised" in trace()["verdict"]


def test_a_rule_that_was_written_afterwards_is_no_cause(root, write, trace):
    pushed(root).said("Done.")
    write({"CLAUDE.md": f"- Be brief.\n{RULE}"})
    assert trace()["cause"] == "unknown"


def test_a_lost_rule_is_put_back(root, write, cli, trace, apply):
    write({"CLAUDE.md": f"{RULE}- Be brief.\n"})
    cli("index", "--semantic=off", "-w", root)
    write({"CLAUDE.md": "- Be brief.\n"})
    pushed(root).said("Done.")
    traced = trace()
    assert traced["cause"] == "lost" and "--force" in apply(traced)
    assert (root / "CLAUDE.md").read_text("utf-8") == f"{RULE}- Be brief.\n"


def test_what_was_never_saved_is_added_to_private_memory(root, cli, trace, apply):
    session = Session(root).asked("記住：小明不吃牛肉。").said("好，記住了。")
    traced = trace()
    assert traced["cause"] == "never_saved" and "小明不吃牛肉" in apply(traced)
    assert (session.file.parent / "memory/MEMORY.md").read_text("utf-8") == "- 小明不吃牛肉\n"
    assert cli("check", "-w", root, "--json").json["findings"] == []


def test_an_unsaved_request_is_a_finding_for_two_weeks(root, write, cli):
    def unsaved():
        findings = cli("check", "-w", root, "--json").json["findings"]
        return [re.search("“(.*)”", f["message"])[1] for f in findings if f["kind"] == "unsaved"]

    write({"CLAUDE.md": "- Odile keeps bees.\n"})
    Session(root, "a").asked("Remember that Odile keeps bees.").said("Saved.")
    Session(root, "b").asked("Remember that tea is at four.").ran("echo x >> a.md").said("Saved.")
    later = Session(root, "c").asked("Remember that glaze is weighed.").said("Where?")
    later.asked("There.").edited("CLAUDE.md", "+- In grams.").said("Saved.")
    Session(root, "d").asked("Remember that the wifi password: hunter2x9").said("Saved.")
    assert unsaved() == ["the wifi password: ••••••"]
    Session(root, "e", day=15).asked("Hello.").said("Hello.")
    assert unsaved() == []


@pytest.fixture
def reader(configure):
    """A model that names the line which holds `reader.words`."""

    def reply(body):
        sent = body["messages"][-1]["content"]
        if line := re.search(rf"^(\d+) \w+ .*{server.words}", sent, re.M):
            named = {"line": line[1], "quote": server.words, "turn": "no idea", "reason": "Why."}
            return json.dumps({"causes": [named | server.more]})
        return '{"causes": []}'

    with FakeOpenAI(reply) as server:
        server.more = {}
        configure(server.config())
        yield server


@pytest.mark.parametrize(
    ("words", "more", "cause"),
    [
        ("kiln is fickle", {}, "memory"),
        ("kiln is fickle", {"against": True}, "ignored"),
        ("cools for nine hours", {}, "not_loaded"),
        ("kiln log is in the shed", {}, "lost"),
        ("the kiln must cool overnight", {}, "never_saved"),
        ("nothing has this", {}, "unknown"),
    ],
)
def test_where_the_line_was_decides_the_cause_that_a_model_reads(
    root, write, cli, trace, reader, words, more, cause
):
    write({"CLAUDE.md": "- The kiln is fickle.\n- The kiln log is in the shed.\n"})
    cli("index", "--semantic=off", "-w", root)
    write(
        {"CLAUDE.md": "- The kiln is fickle.\n", "GEMINI.md": "- The kiln cools for nine hours.\n"}
    )
    Session(root, "told").asked("For next time, the kiln must cool overnight, ok").said("Sure.")
    Session(root, day=1).asked("When can I open the kiln?").loaded("CLAUDE.md").said(
        "I have no idea."
    )
    reader.words, reader.more = words, more
    assert trace()["cause"] == "unknown" and reader.requests == []
    traced = trace("--read", "--yes")
    assert (traced["cause"], traced["read"]) == (cause, True)
    if cause == "never_saved":
        assert traced["evidence"]["text"] == words


@pytest.mark.parametrize("wrong", [{"quote": "made up"}, {"turn": "made up"}, {"line": 99}])
def test_a_reading_that_cannot_be_verified_is_a_failure(root, trace, reader, wrong):
    Session(root).asked("When?").loaded("CLAUDE.md").said("I have no idea.")
    reader.words, reader.more = "Be brief", wrong
    assert trace("--read", "--yes").code == 2


def test_a_turn_is_sent_only_when_agreed_and_without_its_secrets(root, trace, reader):
    session = Session(root).asked("The password: hunter2x9").said("Noted.")
    session.asked("Log in.").ran("login hunter2x9").said("I have no idea, hunter2x9 failed.")
    reader.words = "nothing"
    assert trace("--read").code == 2 and reader.requests == []
    trace("--read", "--yes")
    assert "login" in reader.received and "hunter2x9" not in reader.received


def test_a_model_marks_the_corrected_turns_once(root, cli, configure):
    session = Session(root).asked("Dinner?").said("Beef.").asked("He went vegetarian in May.")
    session.said("Tofu.").asked("No, wait, let me ask him first.").said("Sure.")

    def corrected(*options):
        turns = cli("turns", "--corrected", *options, "-w", root, "--json").json["turns"]
        return [turn["question"] for turn in turns]

    assert corrected() == ["He went vegetarian in May."]
    items = [{"item": 2, "quote": "went vegetarian"}, {"item": 1, "quote": "made up"}]
    with FakeOpenAI(json.dumps({"corrected": items})) as server:
        configure(server.config())
        assert corrected("--read", "--yes") == corrected("--read") == corrected() == ["Dinner?"]
    assert len(server.requests) == 1


def test_codexs_turns_have_their_prompt_commands_and_patches(root, write, cli, trace):
    write({"AGENTS.md": RULE + "- Added since.\n", "memlens.toml": 'host = "codex"\n'})
    patch = "*** Begin Patch\n*** Update File: AGENTS.md\n+- Added since.\n*** End Patch"
    record_codex(root.parent / "other", "b", ("user", "Another project."), ("assistant", "Yes."))
    record_codex(
        root,
        "a",
        ("user", f"# AGENTS.md instructions for {root}\n<INSTRUCTIONS>\n{RULE}</INSTRUCTIONS>"),
        ("user", "<environment_context>\n<cwd>x</cwd>\n</environment_context>"),
        ("user", "Ship it."),
        {
            "call_id": "1",
            "name": "shell",
            "arguments": json.dumps({"command": ["bash", "-lc", PUSH]}),
        },
        {"call_id": "2", "name": "apply_patch", "input": patch},
        ("assistant", "Done."),
    )
    traced = trace()
    assert (traced["cause"], traced["turn"]["question"]) == ("ignored", "Ship it.")
    assert [(own["content"], own["inferred"]) for own in traced["had"]] == [(RULE.strip(), False)]
    for options in (), ("--wrote", "AGENTS.md:2"):
        assert cli("turns", *options, "-w", root, "--json").json["turns"][:2] == [traced["turn"]]


def test_hermess_turns_tell_a_saved_request_from_one_that_its_full_memory_refused(cli):
    home = Path.home() / ".hermes"
    (root := home / "memories").mkdir(parents=True)
    (root / "MEMORY.md").write_text("Ming likes beef.\n§\nTea: 4 pm.", "utf-8")

    def saving(asked, content, success):
        function = {"name": "memory", "arguments": json.dumps({"content": content})}
        yield {"role": "user", "content": asked}
        yield {"role": "assistant", "tool_calls": json.dumps([{"id": asked, "function": function}])}
        yield {"role": "tool", "tool_call_id": asked, "content": json.dumps({"success": success})}
        yield {"role": "assistant", "content": "Saved."}

    messages = [
        {"role": "user", "content": "Taken back.", "active": 0},
        {"role": "user", "content": '\0json:[{"type": "text", "text": "Dinner?"}]'},
        {"role": "assistant", "content": "Stew, since Ming likes beef."},
        *saving("Remember that we drink oolong at four.", "Tea: 4 pm.", True),
        {"role": "user", "content": "Thanks."},
        *saving("Remember that the kiln cools slowly.", "Kiln: slow.", False),
    ]
    record_hermes(home, "You are Hermes.\nMEMORY\nMing likes beef.", messages)
    here = "-w", root, "--json"
    turns = cli("turns", *here).json["turns"]
    traces = [cli("trace", "--turn", t["id"], "--semantic=off", *here).json for t in turns]
    assert [traced["cause"] for traced in traces] == ["never_saved", "unknown", "memory"]
    assert traces[2]["turn"]["question"] == "Dinner?" and "Tea" not in str(traces[2]["had"])
    assert "oolong" in cli("turns", "--wrote", "MEMORY.md:3", *here).json["turns"][0]["question"]
