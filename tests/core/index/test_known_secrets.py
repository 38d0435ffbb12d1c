"""Once known, a secret stays known."""

from datetime import date

import pytest

from fake_openai import FakeOpenAI
from memlens_core.text.secrets import MASK, mask
from memlens_core.values import Edit
from open_workbench import OpenWorkbench


@pytest.mark.parametrize("secret", ["Zq7vTr9xKp2w", "horse battery staple cup", "芝麻開門吧喔"])
def test_after_its_label_is_deleted_and_purged(cli, write, secret):
    root = write(
        {"MEMORY.md": f"- NAS password: {secret}\n- tea\n", "USER.md": f"- Used {secret}.\n"}
    )
    cli("fix", "MEMORY.md:1", "--delete", "-w", root)
    cli("log", "--purge", "-w", root)
    (finding,) = cli("check", "-w", root, "--json").json["findings"]
    assert (finding["kind"], finding["locations"][0]["path"]) == ("secret", "USER.md")
    for args in ("audit", "--packets"), ("search", "used", "--json"), ("prompt", "used"):
        assert f"Used {MASK}." in cli(*args, "-w", root).out
    assert secret in cli("search", "used", "--reveal", "-w", root).out
    cli("fix", "USER.md:1", "--delete", "-w", root)
    cli("log", "--purge", "-w", root)
    bench = OpenWorkbench(root)
    assert secret.encode() not in bench.store.path.read_bytes()
    assert bench.mask(f"try“{secret}”now") == f"try“{MASK}”now"


def test_a_bold_label_whose_hash_is_stored_is_no_secret(bench_of):
    bench = bench_of({"MEMORY.md": "- **Location**: the shed\n- Ask for its location.\n"})
    bench._parts.secrets.learn(["Location**:"])
    assert OpenWorkbench(bench.root).check() == []


def test_an_embedding_server_is_sent_none(cli, write, configure):
    root = write({"MEMORY.md": "- NAS password: Zq7vTr9xKp2w\n- Used Zq7vTr9xKp2w.\n"})
    with FakeOpenAI() as server:
        configure(server.config("embeddings"))
        cli("search", "Zq7vTr9xKp2w NAS", "--semantic", "on", "--reveal", "-w", root)
    assert "NAS" in server.received and "Zq7v" not in server.received


@pytest.mark.parametrize(
    "line",
    [
        "Wifi password: <correct horse battery staple>",
        "passphrase = <my dog has fleas>",
        "password:: <Ls93kQm27Xz1>",
        "Secret Key: <sunshine482>",
        "密碼：<芝麻開門>",
        "路由器密码是<小明520>，别告诉别人",
        "| Service | Pass |\n|---|---|\n| NAS | <Vb72mQx9Rt55> |",
        "mysql -u root -p<S3cr3tPw99> app",
        "curl -u admin:<Tr0ub4dor3> https://example.com",
        "sshpass -p '<hunter 22>' ssh -p 2222 host",
        "redis-cli -h db -a <swordfish>",
        "echo <swordfish> | sudo -S reboot",
        "password: stored in the vault",
        "The password is required every time",
        "密碼：存在保險箱",
        "mysql -u root -p app",
        "docker login -u ann --password-stdin",
        "| Test | Pass |\n|---|---|\n| login | yes |",
    ],
)
def test_as_people_write_them(line):
    before, _, rest = line.partition("<")
    secret, _, after = rest.partition(">")
    assert mask(before + secret + after) == before + MASK * bool(secret) + after


def test_without_its_label_it_reaches_no_test_note_or_excerpt(bench_of, cli):
    repeated = "- The garage door opens to whoever types in the phrase tulip-4471-marrow\n"
    bench = bench_of(
        {
            "TOOLS.md": "- password: tulip-4471-marrow\n",
            "MEMORY.md": "- Door: tulip-4471-marrow on Monday\n\n# Garage\n" + repeated * 2,
        }
    )
    line = bench.files.open("MEMORY.md").to(1)
    change = bench.edits.propose([Edit(line, "replace", "- Door: tulip-4471-marrow on Friday")])
    replay = bench.replays.apply(change, "door")
    made = bench.tests.suggest(replay), bench.replays.change_note(replay, date(2026, 3, 1)).text
    assert "Friday" in made[1] and "tulip" not in repr(made)
    shown = cli("check", "-w", bench.root).out
    assert "in the phrase •" in shown and "tulip" not in shown
