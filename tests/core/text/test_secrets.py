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
    ],
)
def test_the_secret_alone_is_masked(form, secret):
    assert mask(form.format(secret)) == form.format(MASK)


@pytest.mark.parametrize(
    "text",
    [
        "Token budget: 8000",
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
    ],
)
def test_look_alikes_are_left(text):
    assert mask(text) == text


def test_a_known_secret_is_masked_without_its_label():
    assert mask("try 4821, not 148210", ["4821"]) == f"try {MASK}, not 148210"
    assert mask("…c3D4 and then a1B2c…", [RANDOM]) == f"…{MASK} and then {MASK}…"


PIECES = ["password", "密碼", "token", ":", "：", " ", "\n", "\r\n", "`", '"', "|", "|---|", "**"]
PIECES += ["hunter22", RANDOM, "sk-", "://a:", "@", " is ", "-----BEGIN PRIVATE KEY-----", "("]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_masking_keeps_the_lines_and_is_idempotent(text):
    masked = mask(text)
    assert (masked.count("\n"), masked.count("\r")) == (text.count("\n"), text.count("\r"))
    assert mask(masked) == masked
