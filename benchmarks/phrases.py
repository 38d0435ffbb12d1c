"""Invented lines of an agent's notes, in English and Chinese."""

import itertools
import random
import string
from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    """Each field but the last two holds alternatives, between `|`."""

    people: str
    nouns: str
    verbs: str
    states: str
    keys: str
    titles: str
    fragments: str
    sentences: str
    stop: str
    colon: str


ENGLISH = Language(
    people="Ada|Bram|Cleo Marsh|Devi|Esme|Finn|Gus|Hana Oyelaran|Ivo|Juno",
    nouns="backup|server|invoice|agent|script|config|gateway|report|task|model|session|build|cache|"
    "queue|token|schedule|router|database|message|channel|test|release|folder|budget|calendar|"
    "ticket|workflow|dashboard|camera|laptop|printer|garden|recipe|dentist|school|train|kitchen|"
    "passport|piano|parcel|meeting|summary|review|branch|deploy|alert|monitor|index|search|upload|"
    "template|profile|account|browser|container|network|storage|feed|digest|reminder|contract|"
    "customer|order|price|supplier|draft|article|podcast|photo|video|lesson|flight|hotel|bicycle|"
    "sensor|battery|heater|window|library|plugin|webhook|pipeline|metric|quota|timeout|retry|port|"
    "certificate|domain|mailbox|newsletter|survey|roadmap|sprint|estimate|receipt|insurance|lease|"
    "workout|medicine|holiday|birthday|grocery|coffee|playlist|notebook|diagram|schema|migration|"
    "worker|cluster|snapshot|archive|filter|label|prompt|voice|translation|forecast|ledger|shelf",
    verbs="check|update|review|restart|sync|clean|verify|send|merge|rebuild|rotate|export|track|"
    "measure|compare|document|install|publish|renew|split|inspect|prepare|collect|rename|tune",
    states="ready|pending|stable|slow|complete|broken|optional|weekly|daily|manual|automatic|small|"
    "urgent|private|shared|healthy|empty|late|cheap|noisy|simple|local|remote|experimental|full",
    keys="Status|Purpose|Location|Owner|Result|Next|Cost|Schedule|Version|Impact|Source|Priority",
    titles="{A} {b}|{A} and {b} notes|{tool} {a}|{n}. {A} {b} {c}|Next steps for the {a}|"
    "{A} {b} ({state})|What the {a} {b} showed|{A} {b} with {who}",
    fragments="{A} {b} {state}|{Verb} the {a} {b} before the {c}|{n} {a}s, {m} {b}s ({state})|"
    "✅ {A} {b} {state} on {tool}|`{file}` for the {a} {b}|{State} {a} with {b} and {c} support|"
    "{Verb} {a} {b} every {n} minutes|{A} → {b} → {c}|{tool} {a} {b}, about {m} MB|"
    "{State} {a}s, {b}s and {c}s|⚠️ {A} {b} still {state} after {n} tries|{A} {b} v{n}.{m}",
    sentences="{who} asked about the {a} and the {b} for the {c}|The {a} {b} is {state}|"
    "Checked the {a} {b} with {who}; {n} {c}s still open|{who} prefers a {state} {a} {b}|"
    "Moved the {a} {b} from the {c} to the {d}|Fixed the {a} {b} after the {c} failed {n} times|"
    "The {a} in the {b} needs a new {c} before week {n}|The {a} {b} runs on {tool}|"
    "Never {verb} the {a} {b} without the {c}|Always {verb} the {a} when the {b} is {state}|"
    "If the {a} looks {state}, {verb} the {b} and tell {who}|Use {tool} to {verb} each {a} {b}|"
    "We could {verb} the {a}, but the {b} would not be {state}|Removed the old {a} {b} {c}|"
    "I will {verb} the {a} so that the {b} stays {state}|Added a {state} {a} to `{file}`",
    stop=". ",
    colon=": ",
)
CHINESE = Language(
    people="小明|小華|美玲|志強|雅婷|柏翰|老陈|晓雯",
    nouns="備份|伺服器|發票|任務|腳本|設定|報告|模型|訊息|排程|資料庫|測試|版本|預算|行事曆|相機|"
    "筆電|花園|晚餐|學校|火車|廚房|護照|包裹|會議|摘要|分支|部署|通知|監控|索引|搜尋|範本|帳號|"
    "网络|存储|提醒|合同|客户|订单|价格|草稿|文章|照片|视频|课程|航班|酒店|电池|插件|指标|配额|"
    "证书|域名|邮箱|问卷|收据|保险|运动|假期|咖啡|笔记|图表|日志|语音|翻译|天气|账本|群组|频道",
    verbs="檢查|更新|整理|重啟|同步|清理|確認|发送|合并|导出|记录|比较|安装|发布|准备|调整",
    states="正常|待處理|穩定|偏慢|完成|可選|每週|手動|自动|紧急|私人|共用|空的|简单|本地",
    keys="狀態|用途|位置|負責人|結果|下一步|费用|时间|版本|影响|来源|优先级",
    titles="{a}{b}|{a}與{b}|{tool} {a}|{n}. {a}{b}{c}|{a}{b}（{state}）|{who}的{a}{b}",
    fragments="{a}{b}{state}|先{verb}{a}{b}，再看{c}|{n} 個{a}、{m} 份{b}（{state}）|"
    "✅ {tool} {a}{b}已{verb}|`{file}` 的{a}{b}|每 {n} 分钟{verb}一次{a}{b}|{a} → {b} → {c}|"
    "{tool} {a}{b}，约 {m} MB|⚠️ {a}{b}试了 {n} 次仍{state}",
    sentences="{who}今天問了{a}和{b}的事|跟{who}確認過{a}，還有 {n} 件{b}沒處理|"
    "{who}喜歡{state}的{a}{b}|把{a}從{b}搬到{c}，{who}說還要看{d}|{a}{b}放在 {tool} 上|"
    "{who}提醒{a}的{b}每 {n} 天換一次|没有{c}就不要{verb}{a}{b}|用 {tool} {verb}每个{a}{b}|"
    "如果{a}显示{state}，就{verb}{b}并告诉{who}|已在 `{file}` 加上{a}{b}",
    stop="。",
    colon="：",
)
TOOLS = ["Docker", "Telegram", "GitHub", "Postgres", "Notion", "Tailscale", "Redis", "Quillbase"]
_RARE_WORDS = 20_000


class Writer:
    """Words follow Zipf's law, so the vocabulary grows with the text, as it does in real notes."""

    def __init__(self, seed: int, language: Language = ENGLISH) -> None:
        self.language = language
        self._random = random.Random(seed)
        common, coin = language.nouns.split("|"), random.Random(0)
        rare = ("".join(coin.sample(common, 2)) for _ in range(_RARE_WORDS))
        self._nouns = [*common, *rare]
        falling = ((rank + 20) ** -1.7 for rank in range(len(self._nouns)))
        self._weights = list(itertools.accumulate(falling))

    def title(self) -> str:
        return self.fill(self.language.titles)

    def fragment(self) -> str:
        return self.fill(self.language.fragments)

    def sentence(self) -> str:
        return self.fill(self.language.sentences)

    def field(self) -> str:
        key = self.fill(self._random.choice([self.language.keys, "{A} {b}"]))
        return self._random.choice(["**{}**", "{}"]).format(key) + self.language.colon

    def line(self) -> str:
        """What a bullet holds."""
        chance = self._random.random()
        if chance < 0.35:
            return self.field() + self.fragment()
        return self.fragment() if chance < 0.7 else self.sentence()

    def prose(self) -> str:
        """Mostly one sentence, and now and then a very long line."""
        count = min(int(self._random.paretovariate(1.7)), 25)
        return "".join(self.sentence() + self.language.stop for _ in range(count)).strip()

    def fill(self, templates: str) -> str:
        """One of the templates, with a word in each slot."""
        template = self._random.choice(templates.split("|"))
        slots = [slot for _, slot, _, _ in string.Formatter().parse(template) if slot]
        return template.format_map({slot: self._word(slot) for slot in slots})

    def _word(self, slot: str) -> str:
        pick, language = self._random.choice, self.language
        match slot:
            case "A":  # a common word, since a rare one with a capital would pass for a name
                return pick(language.nouns.split("|")).capitalize()
            case "Verb" | "State":
                return self._word(slot.lower()).capitalize()
            case "verb" | "state":
                return pick((language.verbs if slot == "verb" else language.states).split("|"))
            case "who":
                return pick(language.people.split("|"))
            case "tool":
                return pick(TOOLS)
            case "file":
                first, second = self._random.sample(ENGLISH.nouns.split("|"), 2)
                return f"{first}-{second}.{pick(['sh', 'py', 'json'])}"
            case "n" | "m":
                return str(self._random.randint(1, 12 if slot == "n" else 900))
        return self._random.choices(self._nouns, cum_weights=self._weights)[0]
