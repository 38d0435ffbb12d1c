import os
import subprocess
import sys
from pathlib import Path

import pytest

from fake_openai import FakeOpenAI
from memlens_core.settings import DEFAULT_MODEL
from open_workbench import OpenWorkbench

DIET = "- 小明避免紅肉\n- Ming does not eat beef\n- 電費已經繳了\n- The printer is out of toner\n"


def found(bench, query):
    return [hit.passage.text for hit in bench.search(query).vector_chunks]


def test_meaning_is_found_across_wordings_and_languages(model, bench_of):
    bench = bench_of({"a.md": DIET})
    assert set(found(bench, "小明喜歡牛肉")) == {"小明避免紅肉", "Ming does not eat beef"}


def test_the_end_of_a_long_passage_counts(model, bench_of):
    text = (
        "The committee discussed the budget. " * 60 + "Grandmother is allergic to penicillin. " * 8
    )
    assert found(bench_of({"a.md": f"{text}\n{DIET}"}), "奶奶對青黴素過敏")[0] == text.strip()


def test_an_endpoint_gets_batches_and_only_what_changed(configure, bench_of, write):
    lines = [f"- boiler part {n}" for n in range(150)]
    with FakeOpenAI() as server:
        configure(server.config("embeddings"))
        server.script += [429, 500]
        bench = bench_of({"a.md": "\n".join(lines)})
        assert found(bench, "boiler part 77")[0] == "boiler part 77"
        assert max(len(request.body["input"]) for request in server.requests) == 64
        server.requests.clear()
        write({"a.md": "\n".join(["- a new line", *lines])})
        OpenWorkbench(bench.root).refresh(force=True)
        assert [request.body["input"] for request in server.requests] == [["a new line"]]


@pytest.fixture
def embedded(configure, write, monkeypatch):
    """A workbench that has no vectors yet and makes one at a time, and the texts it has sent."""
    monkeypatch.setattr("memlens_core.index.vectors._BATCH", 1)
    files = {
        "SOUL.md": "- a long line that the agent always loads",
        "memory/2026-01-05.md": "- older",
        "memory/2026-02-05.md": "- the newer",
        "memory/2026-03-05.md": "user: said",
        "memory/boiler.md": "- boiler",
    }
    with FakeOpenAI() as server:
        configure(server.config("embeddings"))
        bench = OpenWorkbench(write(files))
        bench.files.sync()
        bench.semantic.start()
        yield bench, lambda: [request.body["input"][0].split()[-1] for request in server.requests]


def test_beliefs_are_embedded_first_and_then_the_newest_records(embedded):
    bench, sent = embedded
    bench.semantic.fill(only_beliefs=True)
    assert sent() == ["loads", "boiler"]
    bench.semantic.fill()
    assert sent() == ["loads", "boiler", "newer", "older", "said"]


def test_beliefs_are_indexed_before_a_long_diary(write):
    notes = {f"memory/{year}-01-05.md": "- rain" for year in range(1970, 2020)}
    bench, seen = OpenWorkbench(write(notes | {"memory/boiler.md": "- boiler"})), []
    bench.files.sync(lambda *_: seen.append(bench.index.paths()))
    assert "memory/boiler.md" in seen[1] and len(seen[1]) < len(notes)
    assert len(seen[-1]) == 51


def test_a_belief_written_meanwhile_does_not_wait_for_the_records(embedded, write):
    bench, sent = embedded

    def progress(stage, done, total):
        if (done, total) == (2, 5):
            write({"USER.md": "- latecomer"})
            bench.files.sync()

    bench.semantic.fill(progress)
    assert sent()[2:] == ["newer", "latecomer", "older", "said"]


def test_each_batch_is_found_at_once_and_outlives_an_interruption(embedded):
    bench, sent = embedded

    def progress(stage, done, total):
        if done == 2:
            assert found(bench, "boiler") == ["boiler"]
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bench.semantic.fill(progress)
    before = len(sent())
    OpenWorkbench(bench.root).refresh()
    assert sent()[before:] == ["newer", "older", "said"]


def test_auto_loads_the_model_only_once_it_is_needed(model, write, monkeypatch):
    root, opened = write({"a.md": DIET}), []
    OpenWorkbench(root).refresh()
    bench = OpenWorkbench(root)
    real = bench.vectors.source.open
    monkeypatch.setattr(bench.vectors.source, "open", lambda p: opened.append(p) or real(p))
    bench.refresh()
    assert bench.semantic.ready and not opened
    assert found(bench, "印表機沒有碳粉")[0] == "The printer is out of toner"
    assert len(opened) == 1


@pytest.mark.parametrize(("mode", "code"), [("auto", 0), ("on", 2)])
def test_a_failing_endpoint_leaves_fuzzy_search_unless_it_was_demanded(
    cli, configure, write, mode, code
):
    with FakeOpenAI() as server:
        configure(server.config("embeddings"))
        server.script += [401]
        run = cli("search", "toner", "-w", write({"a.md": DIET}), "--semantic", mode, "--json")
    assert (run.code, "401" in run.err) == (code, True)
    assert code or (run.json["semantic"], run.json["fused_chunks"][0]["line"]) == (False, 4)


@pytest.mark.parametrize(
    "vector",
    [[], [0.0] * 64, [1e39] * 64, [10**400], [None] * 64, [[1.0]] * 64, "AAAA", None, [1.0] * 7],
    ids=["empty", "zero", "huge", "huger", "nulls", "nested", "base64", "null", "narrower"],
)
@pytest.mark.parametrize("note", ["", "- a new line\n"], ids=["query", "passage"])
def test_odd_vectors_leave_fuzzy_search(cli, configure, write, vector, note):
    with FakeOpenAI() as server:
        configure(server.config("embeddings"))
        assert cli("search", "toner", "-w", write({"a.md": DIET}), "--json").json["semantic"]
        server.embed = lambda text: vector
        run = cli("search", "toner", "-w", write({"a.md": DIET + note}), "--json")
    assert (run.code, run.json["semantic"], run.json["fused_chunks"][0]["line"]) == (0, False, 4)
    assert not note or "fuzzy only" in run.err


def test_auto_neither_fetches_nor_waits_out_a_backlog(cli, write, request):
    root = write({"a.md": "\n".join(f"- item {n}" for n in range(1100))})
    assert "not downloaded" in cli("search", "item", "-w", root).err
    request.getfixturevalue("model")
    run = cli("search", "item", "-w", root, "--json")
    assert (run.json["semantic"], "1100 passages await" in run.err) == (False, True)


def test_the_download_goes_to_the_mirror_and_its_failure_is_one_line(write, tmp_path):
    with FakeOpenAI() as mirror:
        env = os.environ | {"HF_ENDPOINT": mirror.url, "HF_HOME": str(tmp_path / "hub")}
        command = [
            sys.executable,
            "-m",
            "memlens",
            "index",
            "--semantic",
            "on",
            "-w",
            write({"a.md": DIET}),
        ]
        run = subprocess.run(command, env=env, capture_output=True, text=True)
    assert (run.returncode, run.stderr.count("\n"), "could not be downloaded" in run.stderr) == (
        2,
        1,
        True,
    )


def test_a_model_folder(configure, bench_of, tmp_path):
    from huggingface_hub import hf_hub_download

    configure(f"model = '{tmp_path}'")
    assert bench_of({"a.md": DIET}).vectors.reason.code == "semantic.incomplete"
    files = [
        hf_hub_download(DEFAULT_MODEL, n)
        for n in ("config.json", "tokenizer.json", "model.safetensors")
    ]
    configure(f'model = "{Path(files[0]).parent}"')
    assert found(bench_of({}), "印表機沒有碳粉")[0] == "The printer is out of toner"
