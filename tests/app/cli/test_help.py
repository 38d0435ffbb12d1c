import re

import click
import pytest
from rich.cells import cell_len

from memlens.cli import memlens
from memlens.words import catalogue
from memlens_core.text import has_cjk


def paths(command, path=()):
    yield path
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from paths(command.get_command(context, name), (*path, name))


@pytest.mark.parametrize("language", ["en", "zh_TW", "zh_CN"])
def test_every_page_fits_and_is_aligned(cli, monkeypatch, language):
    monkeypatch.setenv("MEMLENS_LANG", language)
    monkeypatch.setenv("COLUMNS", "80")
    for path in paths(memlens):
        page = cli(*path, "--help").out
        assert max(map(cell_len, page.splitlines())) < 80, path
        terms = re.findall(r"^  \S.*?  +(?=\S)|^ {4,}", page, re.M)
        assert len(set(map(cell_len, terms))) == 1, path


def test_all_help_is_in_chinese():
    assert [name for name, text in catalogue("zh_Hant", "usage").items() if not has_cjk(text)] == []


def test_a_group_alone_lists_its_commands(cli):
    run = cli("host")
    assert (run.code, "reindex" in run.err) == (2, True)


@pytest.mark.parametrize(
    ("args", "english", "chinese"),
    [
        ("why x", "FILE:LINE is missing", "缺少 FILE:LINE"),
        ("check --jsn", "Did you mean --json?", "你是指 --json"),
        ("host stats", "Did you mean status?", "你是指 status"),
        ("check --json=1", "--json takes no value", "--json 不接受值"),
        ("fix a.md:1 --with", "--with needs a value", "需要一个值"),
        ("undo last", "ENTRY must be a whole number", "整数"),
        ("completion csh", "one of bash, zsh, fish", "bash、zsh、fish"),
        ("state import .", "FILE must be a file", "文件"),
        ("search a b", "“b” is one argument too many", "引号"),
    ],
)
def test_usage_errors(cli, monkeypatch, args, english, chinese):
    for language, cause in ("en", english), ("zh_CN", chinese):
        monkeypatch.setenv("MEMLENS_LANG", language)
        run = cli(*args.split())
        assert (run.code, run.err.count("\n")) == (2, 1)
        assert cause in run.err
        assert f"memlens {args.split()[0]}" in run.err


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("memlens loc", "plain\nlocate\n說出事實"),
        ("memlens host ask --with", "plain\n--without\n從副本"),
        ("memlens fix a.md:1 --because w", "plain\nwrong\n_"),
    ],
)
def test_completions_are_described(cli, monkeypatch, capsys, typed, offered):
    monkeypatch.setenv("MEMLENS_LANG", "zh_TW")
    monkeypatch.setenv("_MEMLENS_COMPLETE", "zsh_complete")
    monkeypatch.setenv("COMP_WORDS", typed)
    monkeypatch.setenv("COMP_CWORD", str(typed.count(" ")))
    with pytest.raises(SystemExit):
        cli()
    assert capsys.readouterr().out.startswith(offered)
