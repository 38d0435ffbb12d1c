"""Memory against the project that it describes."""

import subprocess

import pytest

from memlens_core import Workbench

PROJECT = {
    "src/app.py": "class Tide:\n    def run(self): pass\n",
    "src/charts/Legend.tsx": "\n",
    "Makefile": "CC := cc\nlint docs: src\n\ttouch ran\nship-%:\n\ttrue\nX = $(shell touch ran)\n",
    "package.json": '{"scripts": {"dev": "vite"}}',
    "web/package.json": '{"scripts": {"test:unit": "vitest"}}',
}


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("The graph is drawn in `src/charts/TideGraph.tsx`", "file_missing"),
        ("See `Graph.tsx` in `src/charts/`", "file_missing"),
        ("Tides are read in src/moon/phases.py", "file_missing"),
        ("圖表畫在 `src/charts/TideGraph.tsx`", "file_missing"),
        ("Call `run_legacy()` in `src/app.py`", "no_symbol"),
        ("The `OldTide` class in `app.py` keeps the state", "no_symbol"),
        ("`Tide.stop()` (`src/app.py`) ends it", "no_symbol"),
        ("Start at `src/app.py::run_legacy`", "no_symbol"),
        ("呼叫 `src/app.py` 裡的 `run_legacy()`", "no_symbol"),
        ("`run_legacy()` 定义在 `src/app.py`", "no_symbol"),
        ("Test with `make check`", "no_target"),
        ("用 `npm run build` 打包", "no_script"),
        ("```sh\nyarn test:e2e  # slow\n```", "no_script"),
    ],
)
def test_what_the_project_does_not_have(found, line, code):
    [finding] = found("dangling", PROJECT | {"CLAUDE.md": line})
    assert finding.message.code == f"check.{code}"
    assert finding.locations[0].line == (2 if line.startswith("```") else 1)


@pytest.mark.parametrize(
    "line",
    [
        "Call `run()` in `src/app.py`, and `Tide.run()` in `app.py`",
        "The key is in `charts/Legend.tsx`",
        "`make docs`, `make ship-eu`, `npm run dev`, `pnpm test:unit`, `yarn install`",
        "Please make check a habit, and `make -C ../other check`",
        "```\nmake sure that it runs\n```",
        "The server keeps its logs in `var/log/tides.log`",
        "Their library has `lib/moon.py`",
        "The bundle is `src/dist/main.py`",
        "Create `src/charts/TideGraph.tsx` next",
        "Removed `run_legacy()` in `src/app.py`, and `make check`",
        "## Completed\n- `src/old.py`",
        "`src/old.py` 已刪除",
        "## The billing repo\n- `src/invoice.py` runs with `npm run bill`",
    ],
)
def test_no_warning_without_evidence(found, write, line):
    assert found("dangling", PROJECT | {"CLAUDE.md": line}) == []
    assert not (write({}) / "ran").exists()


@pytest.mark.parametrize(
    "project", [{}, {"Makefile": "include ../all.mk\nlint:\n", "package.json": "{"}]
)
def test_a_project_that_is_absent_or_unreadable_proves_nothing(found, project):
    notes = "`make check`, `npm run build`, `run()` in `src/app.py`"
    assert found("dangling", project | {"CLAUDE.md": notes}) == []


def commit(root):
    git = ["git", "-C", root, "-c", "user.name=a", "-c", "user.email=a@example.com"]
    for args in ["init", "-q"], ["add", "."], ["commit", "-qm", "x"]:
        subprocess.run(git + args, check=True)


@pytest.mark.parametrize("opened", ["", ".claude/memory"])
def test_git_tells_what_became_of_a_file(write, opened):
    notes = "- `src/app.py`\n- `tides.toml` and `conf/tides.toml`\n- `src/charts/local.tsx`\n"
    index = {".claude/memory/MEMORY.md": "- [Code](code.md)", ".claude/memory/code.md": notes}
    root = write(PROJECT | index | {"conf/tides.toml": "x = 1", ".gitignore": "local.*\n"})
    commit(root)
    (root / "src/app.py").rename(root / "src/main.py")
    (root / "conf/tides.toml").unlink()
    commit(root)
    bench = Workbench(root / opened, semantic="off")
    bench.refresh()
    assert [(f.message.code, f.message.params) for f in bench.check()] == [
        ("check.file_renamed", {"target": "src/app.py", "new": "src/main.py"}),
        ("check.file_deleted", {"target": "conf/tides.toml"}),
    ]


def test_a_finding_goes_when_the_project_is_mended(bench_of, write):
    bench = bench_of(PROJECT | {"CLAUDE.md": "`make check`, `stop()` in `src/app.py`, `src/b.py`"})
    assert len(bench.check()) == 3
    write({"Makefile": "check:\n", "src/app.py": "def stop(): ...", "src/b.py": ""})
    assert bench.check() == []
