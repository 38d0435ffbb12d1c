"""The docs and the catalogues stay in step with the code."""

import re
import string
from pathlib import Path

import click
import pytest

from memlens.cli import memlens
from memlens.tui.keys import KEYS
from memlens.tui.screens.review import ReviewScreen
from memlens.words import LANGUAGES, catalogue
from memlens_core.settings import load_settings
from memlens_core.sources.document import read_document
from workbench_driver import SCREENS

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}
AREAS = sorted({path.stem for path in ROOT.glob("*/memlens*/locales/en/*.toml")})


def examples(page, language):
    return re.findall(f"```{language}\n(.*?)```", PAGES[ROOT / "docs" / page], re.S)


def commands(group, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield (*path, name), command
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))


def test_every_command_and_option_is_documented():
    manual = "\n".join(PAGES.values())
    for path, command in commands(memlens):
        assert f"memlens {path[0]}" in PAGES[ROOT / "docs/commands.md"]
        assert re.search(rf"[` ]{path[-1]}\b", manual), path
        options = [name for param in command.params for name in param.opts if name.startswith("-")]
        assert [name for name in options if not re.search(rf"{name}\b", manual)] == [], path


def test_the_key_table_is_the_bindings():
    page = PAGES[ROOT / "docs/workbench.md"].split("## Keys")[1]
    documented = {
        ",".join(map(key_name, re.findall("`(.+?)`", keys))): " ".join(re.findall("`(.+?)`", ids))
        for keys, ids in re.findall(r"^\| (`.*?) \| .* \| (`.*) \|$", page, re.M)
    }
    assert documented == KEYS
    bound = {binding.id for screen in SCREENS for binding in screen.BINDINGS if binding.id}
    assert bound >= set(" ".join(KEYS.values()).split())
    assert [name for name in bound if f"`{name}`" not in page] == []


def test_outside_the_plan_view_there_are_at_most_25_keys():
    screens = (screen for screen in SCREENS if screen.__name__ != "PlanScreen")
    keys = {b.key for screen in screens for b in screen.BINDINGS if b.id and b.key != b.id}
    assert len(keys | {"ctrl+p", "ctrl+q"}) <= 25


@pytest.mark.parametrize("screen", SCREENS)
def test_no_screen_has_two_actions_on_a_key(screen):
    named = [binding for binding in screen.BINDINGS if binding.id]
    keys = [key for binding in named for key in binding.key.split(",")]
    # In the review, the row under the cursor decides which `x` it is, and the last step which `u`.
    twice = {key for key in keys if keys.count(key) > 1}
    assert twice - {"escape"} == ({"x", "u"} if screen is ReviewScreen else set())
    for action in (binding.id for binding in named):
        assert hasattr(screen, f"action_{action}")
        assert f"{action}_help" in catalogue("en", "keys")


def key_name(shown):
    names = {"/": "slash", "?": "question_mark", "!": "exclamation_mark", "+": "plus"}
    return (names | {"$": "dollar_sign"}).get(shown, shown)


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        prose = re.sub("```.*?```|`.*?`", "", text, flags=re.S)
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = (page.parent / path).resolve() if path else page
            assert target.exists(), (page.name, path)
            titles = re.findall("^#+ (.*)", PAGES.get(target, "").lower().replace(",", ""), re.M)
            assert not anchor or anchor.replace("-", " ") in titles, (page.name, anchor)


def test_the_examples_work(configure, write, cli, capsys, monkeypatch, tmp_path):
    own, shared = examples("configuration.md", "toml")
    for example in examples("formats.md", "markdown"):
        document = read_document("a.md", example.encode())
        assert (len(document.entities), len(document.chunks), document.faults) == (2, 1, ())
    monkeypatch.chdir(ROOT)
    exec(examples("commands.md", "python")[0])
    assert "動物醫院" in capsys.readouterr().out
    monkeypatch.setenv("PATH", "")
    (tmp_path / "my.yaml").write_text(examples("recording.md", "yaml")[0])
    assert cli("demo", "--record", tmp_path / "out", "--script", tmp_path / "my.yaml").code == 0
    configure(own)
    assert load_settings(write({"memlens.toml": shared})).budget == 2000


@pytest.mark.parametrize("area", AREAS)
def test_the_languages_have_the_same_messages(area):
    def shapes(language):
        return {
            name: {field for _, field, _, _ in string.Formatter().parse(text) if field}
            for name, text in catalogue(language, area).items()
            if not name.endswith("_one")
        }

    english, chinese = map(shapes, LANGUAGES)
    assert english == chinese


def test_every_code_in_the_source_has_words():
    source = "".join(
        f.read_text("utf-8") for top in ("app", "core") for f in (ROOT / top).rglob("*.py")
    )
    codes = set(re.findall(rf'["\']({"|".join(AREAS)})\.(\w+)["\']', source))
    assert len(codes) > 300
    assert [f"{area}.{name}" for area, name in codes if name not in catalogue("en", area)] == []


def test_the_core_has_words_for_each_error_that_it_raises():
    source = "".join(file.read_text("utf-8") for file in (ROOT / "core").rglob("*.py"))
    areas = set(re.findall(r'MemlensError\(\s*f?"(\w+)\.', source))
    assert "setup" in areas
    assert areas <= {file.stem for file in ROOT.glob("core/*/locales/en/*.toml")}
