"""Seeded workspaces of any size: daily notes of 20 lines, a quarter of them Chinese."""

import datetime
import itertools
import random
from pathlib import Path

PEOPLE = ["Ada", "Bram", "Cleo", "Dev", "Esme", "Finn", "Gus", "Hana", "Ivo", "Juno"]
NAMES = ["小明", "小華", "美玲", "志強", "雅婷", "柏翰", "阿嬤", "舅舅"]
ENGLISH = (
    "{who} asked about the {a} and the {b} for the {c}",
    "Checked the {a} {b} with {who}; {n} {c} still open",
    "**{a} {b}**: {n} {c}",
    "{who} likes {a} {b}",
    "Moved the {a} {b} from {c} to {d}",
    "The {a} in the {b} needs a new {c} before week {n}",
    "Sent {who} the notes on {a}, {b} and {d}",
    "Fixed {a} {b} after the {c} failed {n} times",
)
CHINESE = (
    "{who}今天問了{a}和{b}的事",
    "跟{who}確認過{a}，還有 {n} 件{b}沒處理",
    "{a}{b}：{n} 份{c}",
    "{who}喜歡{a}",
    "把{a}從{b}搬到{c}，{who}說下週再看{d}",
    "{who}提醒{a}的{b}要在 {n} 天內換掉",
)
COMMON = (
    "backup server invoice garden ticket recipe camera budget laptop dentist school train report"
    " kitchen printer router calendar passport piano coffee window bicycle meeting parcel"
)
CHARACTERS = (
    "電話車站學校廚房醫院花園晚餐帳單音樂照片書桌咖啡行李鑰匙"
    "課程會議牛肉蔬菜水果衣服天氣旅遊銀門窗紙筆茶米魚湯"
)


class Writer:
    """Words follow Zipf's law, as in real notes."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        words = random.Random(0)
        syllables = [c + v for c in "bdfgklmnprstv" for v in "aeiou"]
        made_up = ("".join(words.choices(syllables, k=3)) for _ in range(8000))
        self._english = [*COMMON.split(), *made_up]
        self._chinese = ["".join(words.sample(CHARACTERS, 2)) for _ in self._english]
        self._weights = list(itertools.accumulate(1 / (n + 3) for n in range(len(self._english))))

    def line(self) -> str:
        chinese, pick = self._random.random() < 0.25, self._random.choice
        vocabulary = self._chinese if chinese else self._english
        a, b, c, d = self._random.choices(vocabulary, cum_weights=self._weights, k=4)
        who, number = pick(NAMES if chinese else PEOPLE), self._random.randint(2, 90)
        return pick(CHINESE if chinese else ENGLISH).format(who=who, a=a, b=b, c=c, d=d, n=number)


def write_notes(root: Path, notes: int) -> None:
    writer = Writer(seed=1)
    (root / "memory").mkdir(parents=True)
    files = {"MEMORY.md": ("Memory", 100)}
    for number in range(notes):
        day = datetime.date(2000, 1, 1) + datetime.timedelta(number)
        files[f"memory/{day}.md"] = str(day), 20
    for path, (title, count) in files.items():
        lines = "".join(f"- {writer.line()}\n" for _ in range(count))
        (root / path).write_text(f"# {title}\n\n{lines}", "utf-8")


def write_graph(root: Path, entities: int, relations: int) -> None:
    """As CtxFST files of a hundred entities each."""
    pick = random.Random(2)
    (root / "memory").mkdir(parents=True)
    for first in range(0, entities, 100):
        own = range(first, first + 100)
        lines = ["---", "entities:"]
        lines += (f"  - {{id: 'entity:e{n}', name: Thing {n}, type: concept}}" for n in own)
        lines.append("relations:")
        for _ in range(relations * 100 // entities):
            source, target = pick.choice(own), pick.randrange(entities)
            kind = pick.choice(["SIMILAR", "EVIDENCE", "IMPLIES"])
            lines.append(f"  - {{from: 'entity:e{source}', type: {kind}, to: 'entity:e{target}'}}")
        (root / f"memory/g{first}.ctxfst.md").write_text("\n".join([*lines, "---", ""]))
