import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlens_core.text.secrets import MASK, mask

RANDOM = "a1B2c3D4" * 4


@pytest.mark.parametrize(
    ("form", "secret"),
    [
        ("Wifi password: {}", "EXAMPLE-not-real-1"),
        ("- **Password:** {}", "sunflower"),
        ("- Account: `ada@example.org` / `{}` (the shop)", "Otter91cloud"),
        ("- **Password**: `{}` (guest network)", "correct horse"),
        ("The router password is {}.", "hunter22"),
        ("Password changed to {} today", "hunter22"),
        ("Password (guest): {}", "p@ss!word"),
        ("信箱授權碼：{}", "aaaabbbbccccdddd"),
        ("WiFi 密碼是{}，別外流", "abc12345"),
        ("门禁密码 {}", "482913"),
        ("The wifi password is {}.", "sunflower"),
        ("家裡的密碼是 {}", "sunflower"),
        ("PIN: {}", "4821"),
        ("DB_PASSWORD={}", "sunflower"),
        ('{{"apiKey": "{}", "n": 1}}', RANDOM),
        ("https://example.com/?access_token={}", RANDOM),
        ("用{}登入", "ghp_" + RANDOM),
        ("key {} works", "sk-proj-" + RANDOM),
        ("postgres://app:{}@db.example/main", "s3cret"),
        ('curl -H "Authorization: Bearer {}"', RANDOM),
        ("| Password | {} |", "hunter22"),
        ("| Site | 密碼 |\n|---|---|\n| NAS | {} |\n", "sunflower"),
        ("- Wifi password:\n  - {}\n- Room: B12west", "Maple42river"),
        ("- Wifi password\r\n\t- {}\r\n", "sunflower"),
        ("- **NAS 密碼**：\n    * `{}`（舊的）\n", "p@ss!word"),
        ("1. Door PIN:\n   - {}\n", "4821"),
        ("Password:\n{}\n\nRoom B12west\n", "hunter22"),
        ("The API key is:\n\n```\n{}\n```\n", RANDOM),
        ("### 邮件授权码\n- 邮箱: {}\n\n## 其他\n- 型号: ab12cd34\n", "abcdwxyzqrstmnpk"),
        ("## 🔑 郵件授權碼（勿外流）\n\n- 帳號：mei1990\n- Gmail：{}\n", "abcd efgh ijkl mnop"),
        ("## 帳號密碼\n### 家裡\n- 路由器 {}，不要改\n", "Otter91cloud"),
        ("## Passwords\n- Port: 8443\n- **NAS** — {} (admin)\n", "blue-tiger-42"),
        ("Passwords\n---\n- nas: {}\n\nRooms\n---\n- mine: B12west\n", "hunter22"),
        ("## Credentials\n- NAS: admin / {}\n", "hunter22"),
        ("## API keys\n- Weather: {}\n- Maps: see the vault\n", RANDOM),
        ("## 密码\n| 服务 | 用户 | 值 |\n|---|---|---|\n| NAS | mei1990 | {} |\n", "hunter22"),
        ("配置完成，使用新授权码 {}", "zzzzyyyyxxxxwwww"),
        ("用授權碼{}登入信箱", "qwhdkzpeuvnbtrsa"),
        ("密碼已經更新為 {}。", "sunflower"),
        ("密码改成了{}，记得同步", "sunflower"),
        ("用 {} 當密碼。", "Otter91cloud"),
        ("Use {} as the NAS password.", "Otter91cloud"),
        ("The password for the guest network is {}.", "Otter91cloud"),
        ("Sent it with the new auth code {} today", "qwhdkzpeuvnbtrsa"),
        ("App password: {}", "abcd efgh ijkl mnop"),
        ("Router password — {}", "hunter22"),
        ("SMTP_PASS={}", "sunflower"),
    ],
)
def test_the_secret_alone_is_masked(form, secret):
    assert mask(form.format(secret)) == form.format(MASK)


@pytest.mark.parametrize(
    "text",
    [
        "Token budget: 8000",
        "Mail ada@example.org / Bram2@example.org / +1-555-0100 / Wednesdays",
        "max_tokens: 4096, token: 550",
        "Password: stored in the safe",
        "Password: 1Password",
        "密碼：放在保險箱",
        "The password is required.",
        "Password changed 2026-03-02",
        "API_KEY=$OPENAI_API_KEY",
        "api_key: <your key here>",
        "token = os.environ['TOKEN']",
        "Credentials: ~/.config/app/credentials.json",
        "CancellationToken: destroyCancellationToken",
        "sk-xxxxxxxxxxxxxxxxxxxxxxx1",
        "task-management-for-2026-planning",
        "Spin: 1200",
        "The password is outdated.",
        "[Token use](https://example.com/v2/token-use)",
        "sessionKey: hook:mail:ingress",
        "hf_some-org_embeddingmodel-300m",
        "Pin 1.2.3 in the lock file",
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "| Name | Password | Note |",
        "http://localhost:8080/a@b",
        "## Password rules\n- Hash: scrypt16k\n- Rotate in 2027\n",
        "## Passwords\n- Never write them here.\n- Manager: 1Password\n- Updated: 2026-03-02\n",
        "## 郵件授權碼\n- 信箱：mei1990@example.com\n- 主機：smtp2.example.com\n- 存在 mail2.env\n",
        "## Tokens\n- Input: 120000\n- Model: acme/alpha-1\n- Plan: tier-2\n",
        "- Reset the password\n- B12west\n",
        "- Wifi password:\n  - ask Dana\n",
        "授权码 xxxxxxxxxxxxxxxx",
        "密碼：abcxxxxx",
        "The password is only used when they",
        "The password for the router is printed.",
        "Passwords: never",
        "Token: `D:/data/app2/token_main.json`",
        "- **Session Key**: agent:main:cron:0a1b2c3d-aaaa-4bbb-8ccc-0a1b2c3d4e5f",
        "Refresh the token programmatically",
        "Use Keeper2 as the password manager",
        "## API keys\n- **Location**:\n  - in the vault\n",
        "## 密碼\n- **Router**: 在保險箱\n- **Router2:** 在抽屜\n- Server01:\n  - 同上\n",
    ],
)
def test_look_alikes_are_left(text):
    assert mask(text) == text


def test_a_known_secret_is_masked_without_its_label():
    assert mask("try 4821, not 148210", ["4821"]) == f"try {MASK}, not 148210"
    assert mask("mysql -pOtter91cloud", ["Otter91cloud"]) == f"mysql -p{MASK}"
    assert mask("…c3D4 and then a1B2c…", [RANDOM]) == f"…{MASK} and then {MASK}…"


def test_a_known_secret_is_masked_in_an_id_made_from_it():
    ids = "inferred:tiger88leaf inferred:bluetiger42"
    assert mask(ids, ["Tiger88Leaf", "Blue.Tiger#42"]) == f"inferred:{MASK} inferred:{MASK}"


PIECES = ["password", "密碼", "token", ":", "：", " ", "\n", "\r\n", "`", '"', "|", "|---|", "**"]
PIECES += ["hunter22", RANDOM, "sk-", "://a:", "@", " is ", "-----BEGIN PRIVATE KEY-----", "("]
PIECES += ["## ", "- ", "  - ", "```"]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_masking_keeps_the_lines_and_is_idempotent(text):
    masked = mask(text)
    assert (masked.count("\n"), masked.count("\r")) == (text.count("\n"), text.count("\r"))
    assert mask(masked) == masked
