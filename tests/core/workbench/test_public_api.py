"""What a program that imports memlens_core may rely on, and what a front end may import."""

import pickle
import subprocess
import sys

import pytest

import memlens_core
from memlens_core import MemlensError, Workbench, values


def test_the_types_of_the_results_are_exported(sample):
    bench = Workbench(sample, semantic="off")
    report, pack = bench.refresh(), bench.search("牛肉")
    hit = pack.fused_chunks[0]
    results = report, pack, hit, hit.span, hit.passage, bench.prompt("牛肉"), bench.check()[0]
    exported = {getattr(memlens_core, name) for name in memlens_core.__all__}
    assert exported == {Workbench, MemlensError, *map(type, results)}


@pytest.mark.parametrize(
    ("call", "sentence"),
    [
        (lambda root: Workbench(root / "none"), "none is not a folder."),
        (lambda root: Workbench("~nobody-of-this-name"), "is not a folder."),
        (lambda root: Workbench(None), "workspace cannot be None."),
        (lambda root: Workbench(root, semantic=True), "semantic cannot be True."),
        (lambda root: Workbench(root).refresh(True), "progress cannot be True."),
        (lambda root: Workbench(root).search(b"x"), "query cannot be b'x'."),
        (lambda root: Workbench(root).prompt("x", budget=-1), "budget cannot be -1."),
        (lambda root: Workbench(root).prompt("x", budget="9"), "budget cannot be '9'."),
        (lambda root: Workbench(root).prompt("x", session=1), "session cannot be 1."),
    ],
)
def test_a_bad_argument_is_refused_in_a_sentence(sample, call, sentence):
    with pytest.raises(MemlensError) as refusal:
        call(sample)
    assert sentence in str(refusal.value)
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)


def test_an_error_is_worded_without_the_app(tmp_path):
    code = (
        "import sys; sys.modules['memlens'] = None\n"
        "from memlens_core import MemlensError, Workbench\n"
        "try: Workbench('none')\n"
        "except MemlensError as error: print(error)"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
    assert done.stdout.startswith(b"none is not a folder.")


def test_every_listed_value_can_be_fetched():
    assert [getattr(values, name) for name in values._homes()]
    assert not hasattr(values, "Index")
