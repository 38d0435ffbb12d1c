def test_fix_and_undo(cli, sample):
    before = (sample / "MEMORY.md").read_bytes()
    fixed = cli(
        "fix",
        "MEMORY.md:7",
        "--with",
        "- 小明不吃牛肉。",
        "--replay",
        "小明",
        "-w",
        sample,
        "--json",
    )
    assert "小明不吃牛肉。" in fixed.json["replay"]["after"]
    assert cli("undo", "-w", sample).code == 0
    assert (sample / "MEMORY.md").read_bytes() == before
