import io
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from memlens_core.settings import own_folder
from workbench_driver import QUESTION

REPOSITORY = Path(__file__).parents[3]
FIX = ("fix", "MEMORY.md:7", "--with", "- 家庭群確認：小明不吃牛肉。")
HIT = {
    "path",
    "line",
    "end_line",
    "text",
    "score",
    "chunk_id",
    "copies",
    "channels",
    "never_loaded",
    "role",
    "date",
}


def everything(root):
    return {file: file.read_bytes() for file in root.rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    ("args", "keys"),
    [
        (["index"], "files passages changed semantic"),
        (["prompt", QUESTION], "semantic rendered sections dropped token_usage always_loaded"),
        (["locate", "小明不吃牛肉"], "query semantic suspects"),
        (["why", QUESTION, "MEMORY.md:7"], "semantic in_prompt stages verdict"),
        (["check"], "semantic findings"),
        (
            [*FIX, "--dry-run"],
            "semantic written diff warnings outcome unreached because copies"
            " related unread remains replay",
        ),
        (["log"], "entries requests"),
        (
            ["search", QUESTION],
            "query semantic matched_entities expanded_entities keyword_chunks fuzzy_chunks"
            " vector_chunks entity_chunks graph_chunks fused_chunks",
        ),
    ],
)
def test_reading_keeps_its_json_keys_and_touches_no_file(cli, sample, monkeypatch, args, keys):
    before = everything(sample)
    assert set(cli(*args, "-w", sample, "--json").json) == set(keys.split())
    for language in "en", "zh_TW":
        monkeypatch.setenv("MEMLENS_LANG", language)
        assert cli(*args, "-w", sample).out.strip()
    assert everything(sample) == before


def test_the_loop(cli, sample, monkeypatch):
    monkeypatch.chdir(sample)
    before = everything(sample)
    assert cli("check").code == 1
    assert set(cli("search", QUESTION, "--json").json["fused_chunks"][0]) == HIT

    rehearsal = cli(*FIX, "--replay", QUESTION, "--dry-run", "--json").json
    fixed = cli(*FIX, "--expect", "喜歡", "--replay", QUESTION, "--json").json
    assert rehearsal == fixed | {"written": False}
    assert "\n-- 家庭群確認：小明喜歡牛肉。\n+- 家庭群確認：小明不吃牛肉。\n" in fixed["diff"]
    assert fixed["copies"] == [
        {"path": "memory/2026-03-02.md", "line": 3, "end_line": 3, "role": "record", "ticked": True}
    ]
    assert "小明喜歡牛肉" in fixed["replay"]["after"]

    copy = f"{sample}/memory/2026-03-02.md:3"
    replay = cli("fix", copy, "--delete", "--replay", QUESTION, "--json").json["replay"]
    assert ("喜歡牛肉" in replay["before"], "喜歡牛肉" in replay["after"]) == (True, False)
    assert cli("check").code == 0

    assert [cli("undo").code for _ in range(3)] == [0, 0, 2]
    assert [entry["undone"] for entry in cli("log", "--json").json["entries"]] == [True, True]
    assert everything(sample) == before


def test_stdin_answers_every_line_with_one(cli, sample, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"疫苗\n\n{'x' * 3000}\r\na\u2028b\n"))
    answers = list(map(json.loads, cli("search", "--stdin", "-w", sample).out.splitlines()))
    assert [bool(answer.get("fused_chunks")) for answer in answers[:3]] == [True, False, False]
    assert (len(answers), "limit" in answers[2]["error"]) == (4, True)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["fix", "MEMORY.md:999", "--delete"], "has 38 lines"),
        (["fix", "MEMORY.md", "--delete"], "FILE:LINE"),
        (["fix", "nope.md:1", "--delete"], "not one of"),
        (["fix", "MEMORY.md:7"], "exactly one"),
        ([*FIX, "--expect", "雞肉"], "does not contain"),
        (["fix", "memory/kitchen.ctxfst.md:51", "--delete"], "--force"),
        (["search"], "--stdin"),
        (["prompt", "x", "--budget", "many"], "--budget must be a whole number"),
        (["fix", "memory/kitchen.ctxfst.md:7", "--with", "aliases: [M]"], "--force"),
        (["fix", "memory/kitchen.ctxfst.md:22", "--with", "    - type: tool"], "--force"),
        (["why", "x", "MEMORY.md:999"], "has 38 lines"),
        (["search", "小明", "牛肉"], "quotes"),
        (["serch", "x"], "memlens search"),
        ([], "needs a terminal"),
    ],
)
def test_refusals_are_one_line_and_change_nothing(cli, sample, args, cause):
    before = everything(sample)
    run = cli(*args, "-w", sample)
    assert (run.code, run.out, everything(sample)) == (2, "", before)
    assert cause in run.err.splitlines()[-1]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ('[chat]\nurl = "http://127.0.0.1:1"\nmodel = "m"', "may not set"),
        ('openclaw = ["sh"]', "may not set"),
        ('budget = "big"', "Expected `int`"),
        ("budgit = 1", "unknown field `budgit`"),
        ("budget = ", "cannot be read"),
    ],
)
def test_a_workspace_cannot_name_endpoints_or_commands(cli, write, settings, cause):
    run = cli("index", "-w", write({"memlens.toml": settings}))
    assert (run.code, cause in run.err) == (2, True)


def test_escapes_in_memory_never_reach_the_terminal(cli, write):
    root = write({"a.md": "- boiler \x1b]0;title\x07 \x9b31m\n"})
    for args in ["search", "boiler"], ["search", "boiler", "--json"], ["fix", "a.md:1", "--delete"]:
        out = cli(*args, "-w", root).out
        assert "boiler" in out
        assert not re.search("[\x1b\x07\x9b]", out)


def test_a_search_imports_nothing_heavy(write):
    root = write({"a.md": "- 貓"})
    command = [sys.executable, "-X", "importtime", "-m", "memlens", "search", "貓", "-w", root]
    subprocess.run(command, capture_output=True, check=True)
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "rapidfuzz" in imports
    assert not re.findall(r"\| +(textual|numpy|sqlite_utils|httpx|yaml)\n", imports)


def test_a_command_leaves_no_write_ahead_log(write):
    """It would hold deleted text, and slow the next command."""
    root = write({"a.md": "- 貓"})
    command = [sys.executable, "-m", "memlens", "check", "--semantic", "off", "-w", root]
    subprocess.run(command, capture_output=True, check=True)
    assert [file.name for file in own_folder("cache", root).glob("*-wal")] == []
    assert (own_folder("cache", root) / "index.db").stat().st_size


def test_completion(cli, monkeypatch, capsys):
    assert "_MEMLENS_COMPLETE" in cli("completion", "zsh").out
    monkeypatch.setenv("_MEMLENS_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", "memlens lo")
    monkeypatch.setenv("COMP_CWORD", "1")
    with pytest.raises(SystemExit):
        cli()
    assert capsys.readouterr().out.split() == ["plain,locate", "plain,log"]


def test_the_wheel_runs_the_demo_from_any_folder(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=REPOSITORY, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    (tmp_path / "s.yaml").write_text("steps: [{ask: 疫苗, expect: 動物醫院}]")
    program = "import memlens.cli as c, memlens.sample as s; print(s.sample_folder()); c.main()"
    run = subprocess.run(
        [sys.executable, "-c", program, "demo", "--record", "out", "--script", "s.yaml"],
        cwd=tmp_path,
        env={"PYTHONPATH": str(tmp_path / "site"), "PATH": "", "HOME": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert (run.returncode, run.stdout.split("\n")[0]) == (
        0,
        f"{tmp_path}/site/memlens/sample_memory",
    )


def test_within_the_notes_folder_it_is_the_same_workspace(cli, sample, monkeypatch):
    monkeypatch.chdir(sample / "memory")
    assert "a/memory/2026-03-02.md" in cli("fix", "2026-03-02.md:3", "--delete").out
    assert cli("undo", "-w", sample).code == 0


def test_text_output_masks_secrets(cli, write):
    root = write({"a.md": "- Wifi password: EXAMPLE-not-real-1\n"})
    for args in ["search", "wifi"], ["fix", "a.md:1", "--delete"], ["log"]:
        out = cli(*args, "-w", root).out
        assert ("password" in out, "EXAMPLE" in out) == (True, False)


def test_text_says_what_to_do_next_on_stderr(cli, write):
    root = write({"MEMORY.md": "- Nadia likes olives.\n", "USER.md": "- Nadia hates olives.\n"})
    checked = cli("check", "-w", root)
    assert re.search(r"md:1: note: Nadia \w+ olives\.", checked.out)
    assert ("memlens audit" in checked.err, "memlens audit" in checked.out) == (True, False)
    assert "memlens fix" in cli("locate", "Nadia hates olives", "-w", root).err
    assert "memlens fix" not in cli("locate", "Nadia hates olives", "-w", root, "--json").err
