#!/bin/sh
# Run the core's and the commands' tests with Windows Python, under Wine on x86-64 Linux.
# Needs wine and micromamba. WINDOWS names the folder that keeps the installation between runs
# (default: .venv/windows), PYTHON the Linux interpreter. Arguments go to pytest.
set -eu

for program in wine micromamba; do
    command -v $program >/dev/null || { echo "$program was not found: install it." >&2; exit 2; }
done
cd "$(dirname "$0")/.."
python=${PYTHON:-.venv/bin/python}
kept=$(realpath -m "${WINDOWS:-.venv/windows}")
windows_path() { printf 'Z:%s' "$1" | tr / '\\'; }

# env -i keeps API keys and the user's own agents out. NumPy aborts with Wine's own ucrtbase.
in_wine() {
    env -i PATH="$PATH" LANG=C.UTF-8 HOME="$kept/home" WINEPREFIX="$kept/wine" WINEDEBUG=-all \
        KMP_AFFINITY=disabled \
        WINEDLLOVERRIDES='ucrtbase=n,b;mscoree=;mshtml=' \
        WINEPATH="$(windows_path "$kept/python");$(windows_path "$kept/python/Library/bin")" \
        PYTHONPATH="$(windows_path "$PWD/app");$(windows_path "$PWD/core")" \
        MEMLENS_MODELS="$(windows_path "${models:-}")" wine "$@"
}

if [ ! -e "$kept/python/python.exe" ]; then
    mkdir -p "$kept/home"
    in_wine winecfg -v win10
    micromamba create -q -y -p "$kept/python" --platform win-64 -c conda-forge python=3.11
fi

# pip reads markers for the system that it runs on, so what only Windows needs is named here.
wanted=$("$python" -c '
import tomllib
project = tomllib.load(open("pyproject.toml", "rb"))["project"]
print(*project["dependencies"], *project["optional-dependencies"]["mcp"], sep="\n")
print(*"hypothesis lightrag-hku pytest pytest-asyncio colorama pywin32 tzdata".split(), sep="\n")')
if [ "$wanted$(cat constraints.txt)" != "$(cat "$kept/installed" 2>/dev/null)" ]; then
    echo "$wanted" >"$kept/requirements.txt"
    "$python" -m pip install -q --upgrade --no-compile --target "$kept/python/Lib/site-packages" \
        --platform win_amd64 --python-version 3.11 --only-binary=:all: \
        -c constraints.txt -r "$kept/requirements.txt"
    echo "$wanted$(cat constraints.txt)" >"$kept/installed"
fi

# The model is fetched here, once for both systems.
models=$("$python" -c '
from memlens_core.llm.embedding.local import LocalModel
from memlens_core.model import ignore_progress
from memlens_core.settings import DEFAULT_MODEL, models_folder
LocalModel(DEFAULT_MODEL).open(ignore_progress)
print(models_folder())')

[ $# -gt 0 ] || set -- tests/core tests/app/cli
# The tests may assume UTF-8, but memlens must name the encoding of each file that it opens.
set -- -X utf8 -X warn_default_encoding -m pytest -q -p windows \
    -o cache_dir="$(windows_path "$kept/cache")" \
    -o filterwarnings='ignore::EncodingWarning
error::EncodingWarning:memlens.*' "$@"
# Windows Python cannot use a Linux file as a standard stream, but it can use a pipe.
echo 0 >"$kept/status"
: | { in_wine "$kept/python/python.exe" "$@" 2>&1 || echo $? >"$kept/status"; } | cat
exit "$(cat "$kept/status")"
