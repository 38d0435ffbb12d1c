"""`[chat]` in the user's config: reading it, and remembering a choice there."""

import os

import pytest

from memlens.words import word
from memlens_core import MemlensError
from memlens_core.settings import Agent, Command, Endpoint, config_path, load_settings

URL = "http://localhost:11434/v1"
MINE = f"""\
# 我的設定
language = "zh-Hant"

[chat]  # at home
url = "{URL}"
model = "old"
api_key_env = "OLD_KEY"
timeout = 90  # it is slow

[keys]
edit = "f8"
"""


@pytest.mark.parametrize(
    ("table", "chat", "tokens"),
    [
        (f'url = "{URL}"\nmodel = "m"', Endpoint(URL, "m", timeout=600), 30_000),
        (f'url = "{URL}"\nmodel = "m"\ntimeout = 60', Endpoint(URL, "m", timeout=60), 30_000),
        ('agent = "openclaw"\npacket_tokens = 4000', Agent("openclaw"), 4000),
        ('command = ["ask", "-q"]', Command(("ask", "-q")), 30_000),
        ("packet_tokens = 4000", None, 4000),
    ],
)
def test_the_ways_to_name_a_model(configure, table, chat, tokens):
    configure(f"[chat]\n{table}")
    assert (load_settings().chat, load_settings().packet_tokens) == (chat, tokens)


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ('agent = "openclaw"\ncommand = ["ask"]', "exactly one"),
        ("command = []", "command"),
        ('model = "m"', "exactly one"),
        (f'url = "{URL}"', "field `model`"),
        ('command = "ask -q"', "array"),
        ('agent = "openclaw"\napi_key_env = "KEY"', "unknown field"),
        ("packet_tokens = 100", "2000"),
        ("timeout = true", "timeout"),
        ("timeout = nan", "timeout"),
    ],
)
def test_a_mistake_is_named(configure, table, words):
    configure(f"[chat]\n{table}")
    with pytest.raises(MemlensError) as error:
        load_settings()
    assert words in word(error.value.message)


@pytest.mark.parametrize(
    "text",
    ['chat.command = ["ask"]', '[chat]\nagent = "openclaw"', 'agent = "x"', "history = false"],
)
def test_a_workspace_has_no_say(write, text):
    with pytest.raises(MemlensError, match=r"user_only|bad_config"):
        load_settings(write({"memlens.toml": text}))


def test_a_choice_holds_at_once_and_from_then_on(bench_of):
    chat = bench_of({"MEMORY.md": "- fish"}).chat
    assert not chat.chosen
    chat.use_agent("claude-code")
    assert (chat.chosen, chat.model_name()) == (True, "Claude Code")
    chat.use_server(f" {URL} ", "qwen", "$MY_KEY")
    assert chat.destination() == URL
    assert load_settings().chat == Endpoint(URL, "qwen", "MY_KEY", 600)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_rest_of_the_config_is_kept(bench_of, newline):
    chat = bench_of({"MEMORY.md": "- fish"}).chat
    config_path().write_bytes(MINE.replace("\n", newline).encode())
    chat.use_agent("openclaw")
    before, after = MINE.split("\n"), config_path().read_bytes().decode().split(newline)
    assert [line for line in before if line not in after] == before[4:7]
    assert [line for line in after if line not in before] == ['agent = "openclaw"']
    assert load_settings().chat == Agent("openclaw", timeout=90)


@pytest.mark.parametrize(
    "text",
    [
        'chat = { command = ["ask"], timeout = 90 }\nbudget = 9',
        'chat.command = ["ask"]\nbudget = 9\nchat.timeout = 90\n[keys]\nedit = "e"',
        'budget = 9\nchat.timeout = 90\n[keys]\nedit = "e"',
        "\ufeffbudget = 9\n[chat]\ntimeout = 90",
    ],
)
def test_other_spellings_of_the_table(bench_of, configure, text):
    configure(text)
    bench_of({"MEMORY.md": "- fish"}).chat.use_server(URL, "qwen")
    assert (load_settings().chat, load_settings().budget) == (Endpoint(URL, "qwen", "", 90), 9)


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_a_linked_config_stays_linked(bench_of, tmp_path):
    chat = bench_of({"MEMORY.md": "- fish"}).chat
    (tmp_path / "dotfile.toml").write_text(MINE, "utf-8")
    config_path().symlink_to(tmp_path / "dotfile.toml")
    chat.use_agent("openclaw")
    assert config_path().is_symlink() and load_settings().chat.agent == "openclaw"


@pytest.mark.parametrize(
    ("text", "server", "code"),
    [
        (MINE, ("localhost:11434", "qwen"), "bad_server"),
        (MINE, (URL, " "), "bad_server"),
        (MINE, (URL, "qwen", "gsk_Zq81mTw0Lk29Xc47"), "not_a_variable"),
        ("[chat", (URL, "qwen"), "bad_config"),
    ],
)
def test_a_refused_choice_changes_nothing(bench_of, configure, text, server, code):
    chat = bench_of({"MEMORY.md": "- fish"}).chat
    configure(text)
    with pytest.raises(MemlensError, match=code):
        chat.use_server(*server)
    assert (config_path().read_text("utf-8"), chat.chosen) == (text, False)
