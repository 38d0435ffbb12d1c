"""The LightRAG converters against the real LightRAG, with fake model functions."""

import asyncio
import contextlib
import itertools
import json
import re
import zlib
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from memlens_core.convert import ctxfst_to_lightrag, lightrag_to_ctxfst
from memlens_core.convert.lightrag import accepted
from memlens_core.convert.lightrag.store import read_store
from memlens_core.sources.chunk_tags import escape
from memlens_core.sources.document import read_document
from memlens_core.text import terms
from open_workbench import OpenWorkbench

DOCS = Path(__file__).parents[3] / "docs/converting.md"
NUMBERS = itertools.count()
GARDEN = "The greenhouse depends on the rain barrel. 小明 waters the greenhouse on Sundays."
FREEZER = "小明把鮭魚放進新的冷凍櫃。"
EXTRACTED = {
    GARDEN: [
        "entity|Greenhouse|location|A glass house for tomatoes.",
        "entity|Rain Barrel|tool|Collects water from the roof.",
        "entity|小明|person|Waters the plants.",
        "relation|Rain Barrel|Greenhouse|depends on|The Greenhouse needs the Rain Barrel.",
        "relation|小明|Greenhouse|waters|小明 waters the Greenhouse.",
    ],
    FREEZER: [
        "entity|小明|person|會整理冷凍櫃。",
        "entity|冷凍櫃|tool|新買的冷凍櫃。",
        "relation|小明|冷凍櫃|enables|小明啟用冷凍櫃。",
        "relation|菜單已排好|cook-dinner|timing|The menu comes first.",
    ],
}


@pytest.fixture(scope="session")
def lightrag(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("import")):  # importing it reads ./.env
        import lightrag
        import lightrag.utils

    return lightrag


@pytest.fixture(scope="session")
def load_export():
    (code,) = re.findall(r"```python\n(.*?)```", DOCS.read_text("utf-8"), re.S)
    namespace = {}
    exec(code, namespace)
    return namespace["load_export"]


async def embed(texts):
    vectors = np.full((len(texts), 256), 1e-3)
    for row, text in enumerate(texts):
        for term in terms(text):
            vectors[row, zlib.crc32(term.encode()) % 256] = 1
    return vectors


async def extract(prompt, system_prompt=None, **_):
    rows = [row for text, rows in EXTRACTED.items() if text in prompt for row in rows]
    return "\n".join([*(row.replace("|", "<|#|>") for row in rows), "<|COMPLETE|>"])


@pytest.fixture
def with_rag(lightrag, tmp_path, monkeypatch):
    """Run a coroutine function on a new, empty LightRAG, and give the folder of its store."""
    monkeypatch.chdir(tmp_path)
    characters = SimpleNamespace(
        encode=lambda text: list(map(ord, text)), decode=lambda codes: "".join(map(chr, codes))
    )

    async def session(work, workspace):
        rag = lightrag.LightRAG(
            working_dir=str(tmp_path / "rag"),
            workspace=workspace,
            llm_model_func=extract,
            embedding_func=lightrag.utils.EmbeddingFunc(embedding_dim=256, func=embed),
            tokenizer=lightrag.utils.Tokenizer("characters", characters),
            entity_extract_max_gleaning=0,
            cosine_better_than_threshold=0.05,
        )
        await rag.initialize_storages()
        try:
            await work(rag)
        finally:
            await rag.finalize_storages()

    def with_rag(work):
        workspace = f"store{next(NUMBERS)}"  # LightRAG shares one name's data within a process
        asyncio.run(session(work, workspace))
        return tmp_path / "rag" / workspace

    return with_rag


@pytest.fixture
def round_trip(with_rag, load_export, tmp_path):
    """Export, load as the docs say, let `meanwhile` work on LightRAG, and convert back."""

    def round_trip(source, meanwhile=None):
        export, back = (tmp_path / f"{name}{next(NUMBERS)}" for name in ("export", "back"))
        ctxfst_to_lightrag(source, export)

        async def work(rag):
            await load_export(rag, export)
            if meanwhile:
                await meanwhile(rag)

        store = with_rag(work)
        losses = {
            m.code.partition(".")[2]: m.params for m in lightrag_to_ctxfst(store, back).losses
        }
        return SimpleNamespace(folder=back, store=store, losses=losses, memory=memory_in(back))

    return round_trip


def files_in(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*.md")}


def memory_in(folder):
    documents = [read_document(path, data) for path, data in sorted(files_in(folder).items())]
    assert [fault for document in documents for fault in document.faults] == []
    entities = {}
    for entity in (entity for document in documents for entity in document.entities):
        if entity.id not in entities or entity.aliases or entity.description:
            entities[entity.id] = entity
    relations = [relation for document in documents for relation in document.relations]
    return SimpleNamespace(
        entities=entities,
        named={entity.name: entity for entity in entities.values()},
        relations=relations,
        links={(r.source, r.type, r.target, r.origin, r.negated) for r in relations},
        chunks={chunk.id: chunk for document in documents for chunk in document.chunks},
    )


def test_a_store_that_lightrag_built_answers_a_query(with_rag, cli, tmp_path):
    store = with_rag(lambda rag: rag.ainsert([GARDEN, FREEZER], file_paths=["garden.md", "冰.txt"]))
    out = tmp_path / "out"
    done = cli("convert", "lightrag-to-ctxfst", store.parent, "--out", out, "--json")
    assert [Path(file).name for file in done.json["written"]] == [
        "garden.ctxfst.md",
        "冰.ctxfst.md",
    ]
    assert {"directions_guessed", "types_replaced"} <= {x["kind"] for x in done.json["losses"]}

    memory = memory_in(out)
    ming = memory.named["小明"]
    assert re.fullmatch("entity:[a-z0-9-]+", ming.id)
    assert (ming.type, ming.fields["original_type"]) == ("agent", "person")
    assert set(ming.description.split("\n")) == {"Waters the plants.", "會整理冷凍櫃。"}
    about = {chunk.text for chunk in memory.chunks.values() if ming.id in chunk.targets("entities")}
    assert about == {GARDEN, FREEZER}
    assert (
        "entity:greenhouse",
        "REQUIRES",
        "entity:rain-barrel",
        "relations",
        False,
    ) in memory.links
    assert {relation.fields["direction"] for relation in memory.relations} == {"guessed"}

    bench = OpenWorkbench(out, semantic="off")
    bench.refresh()
    pack = bench.search("who waters the greenhouse?")
    assert pack.matched_entities[0].entity.id == "entity:greenhouse"
    assert "entity:rain-barrel" in {match.entity.id for match in pack.expanded_entities}
    assert GARDEN in {hit.passage.text for hit in pack.fused_chunks}
    assert [f for f in bench.check() if f.kind in ("dangling", "invalid")] == []


def test_lightrag_finds_the_entities_and_chunks_of_an_export(lightrag, round_trip, write):
    source = write(
        {
            "a.ctxfst.md": "---\nentities:\n"
            "  - {id: 'entity:pg', name: PostgreSQL, type: database, aliases: [elephant]}\n"
            "  - {id: 'entity:api', name: API, type: tool, preconditions: ['entity:pg']}\n"
            "chunks:\n"
            "  - {id: 'a:port', entities: ['entity:pg']}\n"
            "  - {id: 'a:backup', entities: ['entity:pg']}\n---\n"
            '<Chunk id="a:port">\nPort 5433, &lt;not&gt; 5432\n</Chunk>\n'
            '<Chunk id="a:backup">\nBackups<SEP>nightly\n</Chunk>\n'
        }
    )
    found = {}

    async def ask(rag):
        param = lightrag.QueryParam("local", ll_keywords=["elephant"], enable_rerank=False)
        found.update((await rag.aquery_data("elephant", param))["data"])

    round_trip(source, ask)
    assert found["entities"][0]["entity_name"] == "PostgreSQL"
    assert [r["description"] for r in found["relationships"]] == ["API REQUIRES PostgreSQL"]
    texts = {chunk["content"] for chunk in found["chunks"]}
    assert texts == {"Port 5433, &lt;not&gt; 5432", "Backups<SEP>nightly"}


def test_an_untouched_export_comes_back_as_it_was(round_trip, sample):
    assert files_in(round_trip(sample).folder) == files_in(sample)


def test_what_lightrag_added_is_kept_beside_what_was_exported(round_trip, sample):
    before = memory_in(sample)
    trip = round_trip(sample, lambda rag: rag.ainsert(FREEZER, file_paths="freezer.md"))
    assert len(read_store(trip.store).nodes["小明"].values("source_id")) == 2
    after = trip.memory
    ming = after.entities["entity:xiao-ming"]
    assert (ming.aliases, ming.type, ming.description) == (("Ming",), "person", "會整理冷凍櫃。")
    freezer = after.named["冷凍櫃"].id
    assert after.entities.keys() == before.entities.keys() | {freezer}
    assert after.links == before.links | {
        (ming.id, "LEADS_TO", freezer, "relations", False),
        ("cook-dinner", "SIMILAR", "state:menu-planned", "relations", False),
    }
    (new,) = (after.chunks[i] for i in after.chunks.keys() - before.chunks.keys())
    assert new.text == FREEZER
    assert {ming.id, freezer} <= set(new.targets("entities"))
    assert all(after.chunks[i].text == chunk.text for i, chunk in before.chunks.items())


def test_edits_and_deletions_in_lightrag_are_taken_in(round_trip, sample):
    async def edit(rag):
        await rag.aedit_entity("小華", {"entity_name": "林小華"})
        await rag.aedit_entity("麵包機", {"description": "壞了", "entity_type": "appliance"})
        await rag.adelete_by_entity("牛肉")
        await rag.adelete_by_relation("cook-dinner", "菜單已排好")
        await rag.text_chunks.delete(
            [accepted.chunk_key(before.chunks["kitchen:lunch-boxes"].text)]
        )
        await rag.text_chunks.index_done_callback()

    before = memory_in(sample)
    trip = round_trip(sample, edit)
    after = trip.memory
    hua, machine = after.entities["entity:xiao-hua"], after.entities["entity:bread-maker"]
    assert (hua.name, hua.aliases) == ("林小華", ("Hua",))
    assert (machine.description, machine.type) == ("壞了", "tool")
    assert machine.fields == {"lightrag_type": "appliance"}
    assert after.entities.keys() == before.entities.keys() - {"entity:beef"}
    assert list(after.chunks) == ["kitchen:freezer"]
    assert after.chunks["kitchen:freezer"].targets("entities") == ("entity:salmon",)
    gone = ("cook-dinner", "REQUIRES", "state:menu-planned", "preconditions", False)
    assert after.links == before.links - {gone} != before.links
    assert after.entities["cook-dinner"].fields == before.entities["cook-dinner"].fields
    assert trip.losses["entities_deleted"]["examples"] == ["entity:beef"]
    assert trip.losses["links_deleted"]["count"] == trip.losses["chunks_deleted"]["count"] == 1


def test_a_missing_damaged_or_unrelated_sidecar_is_named(round_trip, with_rag, sample, cli):
    store = round_trip(sample).store
    sidecar, out = store / "memlens_sidecar.json", store.parent.parent / "again"
    text = sidecar.read_text("utf-8")
    other = with_rag(lambda rag: rag.ainsert(GARDEN.replace("rain", "water")))
    sidecar.rename(other / sidecar.name)
    assert "Load its export" in cli("convert", "lightrag-to-ctxfst", other, "--out", out).err
    sidecar.write_text(text.replace('"MEMORY.md"', '"../MEMORY.md"'), "utf-8")
    assert "not as memlens wrote" in cli("convert", "lightrag-to-ctxfst", store, "--out", out).err
    sidecar.unlink()
    assert "were not restored" in cli("convert", "lightrag-to-ctxfst", store, "--out", out).out
    memory = memory_in(out)
    link = "entity:cook-dinner", "LEADS_TO", memory.named["開飯"].id, "relations", False
    assert link in memory.links


AWKWARD = [
    *(
        "小明",
        "小 明",
        "牛肉 API",
        "42",
        "3.11",
        "４２",
        "Go",
        "go",
        "C++",
        "'q'",
        "“引”",
        "《書》",
    ),
    *(
        "<SEP>",
        "<p>",
        "<br/>",
        "&amp;",
        "&lt",
        "&#65;",
        "R&D",
        "UNKNOWN",
        "null",
        "—",
        "😀",
        "a: b",
    ),
    *("</Chunk>", '<Chunk id="c:0">', "<\\/chunk>", "%% chunk-end %%", "```", "---", "# x", ","),
    *(" ", "\n", "\t", "\x1b", "\u202e", "\u2028", "\u3000"),
]
TEXT = st.lists(st.sampled_from(AWKWARD), max_size=6).map("".join)
NAME = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=2).map("".join).filter(str.strip)


@settings(max_examples=400)
@given(st.one_of(TEXT, st.text()))
def test_lightrag_leaves_accepted_names_and_text_alone(lightrag, text):
    name = accepted.name(text)
    assert lightrag.utils.normalize_entity_name(name) == name != ""
    held = lightrag.utils.sanitize_text_for_encoding(accepted.chunk_content(text))
    assert held == accepted.chunk_text(text)


@st.composite
def ctxfst_files(draw):
    ids = draw(
        st.lists(st.sampled_from(["e:a", "e:b", "state:c", "e:小明"]), min_size=1, unique=True)
    )
    some_id = st.sampled_from([*ids, "e:undeclared"])
    conditions = st.lists(some_id | some_id.map("NOT {}".format), max_size=2)
    entity = st.fixed_dictionaries(
        {"name": NAME, "type": st.sampled_from(["skill", "state", "食物"])},
        optional={
            "aliases": st.lists(NAME, max_size=2),
            "description": TEXT,
            "preconditions": conditions,
            "postconditions": conditions,
            "note": TEXT,
        },
    )
    kinds = st.sampled_from(["REQUIRES", "LEADS_TO", "SIMILAR", "EVIDENCE", "喜歡", "a,b"])
    relation = st.fixed_dictionaries({"source": some_id, "relation": kinds, "target": some_id})
    texts = draw(st.lists(TEXT, min_size=1, max_size=4))
    front = {
        "entities": [{"id": entity_id} | draw(entity) for entity_id in ids],
        "relations": draw(st.lists(relation, max_size=5)),
        "chunks": [
            {"id": f"c:{n}", "context": draw(TEXT), "entities": draw(st.lists(some_id, max_size=3))}
            for n in range(len(texts))
        ],
    }
    bodies = (f'<Chunk id="c:{n}">\n{escape(text)}\n</Chunk>\n' for n, text in enumerate(texts))
    return f"---\n{yaml.safe_dump(front, default_style=chr(34))}---\n{''.join(bodies)}"


@settings(max_examples=40)
@given(text=ctxfst_files())
def test_any_ctxfst_survives_the_round_trip(round_trip, write, text):
    source = write({"a.ctxfst.md": text})
    before = memory_in(source)

    async def add(rag):
        """Change an entity too, so that the file is rebuilt and not merely copied."""
        sidecar = Path(rag.working_dir, rag.workspace, "memlens_sidecar.json")
        sent = json.loads(sidecar.read_text("utf-8"))["entities"]
        assert len(await rag.get_graph_labels()) == len(before.entities)
        await rag.aedit_entity(sent[first]["name"], {"entity_type": "changed"})
        await rag.acreate_entity("Newcomer", {"description": "Added later."})
        edge = {"description": "Newcomer leads on.", "keywords": "causes"}
        await rag.acreate_relation(sent[first]["name"], "Newcomer", edge)

    first = next(iter(before.entities))
    trip = round_trip(source, add)
    after = trip.memory
    assert trip.losses["rewritten"]["examples"] == ["a.ctxfst.md"]
    assert after.entities.pop("entity:newcomer").description == "Added later."
    back = read_document("a.ctxfst.md", (trip.folder / "a.ctxfst.md").read_bytes()).entities
    assert [
        (e.id, e.name, e.type, e.aliases, e.description, e.fields.get("note")) for e in back
    ] == [
        (e.id, e.name, e.type, e.aliases, e.description, e.fields.get("note"))
        for e in before.entities.values()
    ]
    assert after.entities.keys() == before.entities.keys()
    assert after.links == before.links | {
        ("entity:newcomer", "LEADS_TO", first, "relations", False)
    }
    assert [(c.id, c.text, c.context, c.targets("entities")) for c in after.chunks.values()] == [
        (c.id, c.text, c.context, c.targets("entities")) for c in before.chunks.values()
    ]
