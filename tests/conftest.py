import json
import os
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import memlens  # noqa: F401 - must set up the environment before Textual is imported
from memlens.cli import run
from memlens.words import use_language
from memlens_core.llm.embedding.local import LocalModel
from memlens_core.model import ignore_progress
from memlens_core.settings import DEFAULT_MODEL, models_folder
from open_workbench import OpenWorkbench

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
MODELS = models_folder()
HUB_CACHE = os.environ.get("HF_HOME", str(Path.home() / ".cache/huggingface"))


OWN_SETTINGS = re.compile(
    r"(MEMLENS|OPENCLAW|CLAUDE|CODEX|GEMINI|HERMES|NANOBOT|LETTA|XDG|LC|GIT)_.*"
    r"|LANGUAGE|EDITOR|VISUAL|NO_COLOR|FORCE_COLOR|TEXTUAL_THEME|COLUMNS|LINES"
)


def pytest_collection_modifyitems(items):
    """The tests that fork go first: a process that holds the model is slow to copy."""
    items.sort(key=lambda item: not item.path.stem.endswith("faults"))


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test sees the user's own folders, agents, config, git, proxy, language or model."""
    (tmp_path / "user").mkdir()
    monkeypatch.chdir(tmp_path / "user")
    for name in filter(OWN_SETTINGS.fullmatch, list(os.environ)):
        monkeypatch.delenv(name)
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path / "user"))
    for name in "no_proxy", "NO_PROXY":
        monkeypatch.setenv(name, f"localhost,127.0.0.1,{os.environ.get(name, '')}".rstrip(","))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("HF_HOME", HUB_CACHE)
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("MEMLENS_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("MEMLENS_MODELS", str(tmp_path / "models"))
    monkeypatch.setenv("MEMLENS_DEBUG", "1")
    use_language()


@pytest.fixture(scope="session")
def encoder():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MEMLENS_MODELS", str(MODELS))
        return LocalModel(DEFAULT_MODEL).open(ignore_progress)


@pytest.fixture
def model(encoder, monkeypatch):
    """The real model, fetched if need be, and loaded once for the whole run."""
    monkeypatch.setenv("MEMLENS_MODELS", str(MODELS))
    monkeypatch.setattr("memlens_core.llm.embedding.encoder.Encoder", lambda folder: encoder)


@pytest.fixture
def write(tmp_path):
    """Write files, given as text or bytes, into the workspace, and give its folder."""
    root = tmp_path / "workspace"
    root.mkdir()

    def write(files):
        for name, content in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return root

    return write


@pytest.fixture
def bench_of(write):
    """A refreshed Workbench on these files. It is semantic if the test also asks for `model`."""

    def bench_of(files):
        bench = OpenWorkbench(write(files))
        bench.refresh()
        return bench

    return bench_of


@pytest.fixture
def sample(write):
    source = Path(__file__).parents[1] / "sample_memory"
    return write({str(f.relative_to(source)): f.read_bytes() for f in source.rglob("*.md")})


@pytest.fixture
def cli(capsys):
    """Run a command in this process; gives `code`, `out`, `err` and, with --json, `json`."""

    def cli(*args):
        code = run([str(arg) for arg in args])
        out, err = capsys.readouterr()
        parsed = json.loads(out) if "--json" in args and out else None
        return SimpleNamespace(code=code, out=out, err=err, json=parsed)

    return cli


@pytest.fixture
def configure(tmp_path):
    """Write the user's config.toml."""

    def configure(text):
        (tmp_path / "home").mkdir(exist_ok=True)
        (tmp_path / "home/config.toml").write_text(text, "utf-8")

    return configure
