from pathlib import Path

import pytest

from memlens.words import (
    catalogue,
    language,
    relation_name,
    say,
    simplified,
    type_name,
    use_language,
)
from memlens_core.text import word_map
from memlens_core.text.folding import simplify

ROOT = Path(__file__).parents[2]
AREAS = sorted({path.stem for path in ROOT.glob("*/memlens*/locales/zh_Hant/*.toml")})


def whole(tongue):
    return "\n".join(text for area in AREAS for text in catalogue(tongue, area).values())


@pytest.mark.parametrize(
    ("expected", "tags"),
    [
        ("zh_Hans", "zh_CN.UTF-8 zh_SG zh-Hans zh_Hans zh-hans-TW zh_CN.GB18030"),
        ("zh_Hant", "zh zh_Hant zh-Hant zh_TW.UTF-8 zh_HK zh-Hant-CN"),
        ("en", "C en_SG.UTF-8 ja_JP"),
    ],
)
def test_the_locale_the_setting_and_the_variable_choose_alike(monkeypatch, expected, tags):
    for tag in tags.split():
        use_language(tag)
        assert language() == expected, tag
        for name in "LANG", "MEMLENS_LANG":
            with monkeypatch.context() as patch:
                patch.setenv(name, tag)
                use_language()
                assert language() == expected, (name, tag)


def test_simplified_has_the_mainland_script_and_terms():
    text = whole("zh_Hans")
    assert simplify(text) == text
    assert [term for term in ("文件", "默认", "搜索", "设置", "服务器") if term not in text] == []
    foreign = "档案 预设 搜寻 设定 伺服器 资料 程式 讯息 终端机 纪录 语意 矢量 「"
    assert [term for term in foreign.split() if term in text] == []


def test_a_term_can_be_for_a_whole_message_only():
    assert (simplified("說明"), simplified("說明事實")) == ("帮助", "说明事实")


def test_parameters_are_not_converted():
    use_language("zh_CN")
    assert say("edit.bad_place", place="「設定檔」").startswith("“「設定檔」”不是")


def test_names_are_translated_in_text_only(cli, write, monkeypatch):
    declared = "  - {id: 'entity:%s', name: %s, type: %s}\n"
    entities = declared % ("a", "Ada", "Person") + declared % ("b", "Bolt", "飛行載具")
    root = write({"a.md": f"---\nentities:\n{entities}---\n"})
    monkeypatch.setenv("MEMLENS_LANG", "zh_CN")
    assert {"Ada  人物", "Bolt  飛行載具"} <= set(cli("graph", "-w", root).out.splitlines())
    listed = cli("graph", "-w", root, "--json").json["entities"]
    assert {entity["type"] for entity in listed} == {"Person", "飛行載具"}


def test_what_can_be_inferred_has_a_chinese_name():
    use_language("zh")
    verbs = {name.removeprefix("-") for name in word_map("predicates").values()}
    assert "likes" in verbs
    assert [verb for verb in verbs if relation_name(verb) == verb] == []
    assert [kind for kind in word_map("entity_types").values() if type_name(kind) == kind] == []
