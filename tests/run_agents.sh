#!/bin/sh
# Test against the real agents, in a scratch home and a network namespace with only loopback.
# AGENTS names the folder of their programs, and PYTHON the interpreter. Linux only; OpenClaw
# needs Node 24 on PATH. Arguments go to pytest, and should name the test files.
set -eu

for program in claude codex openclaw; do
    [ -x "${AGENTS:-/nonexistent}/$program" ] || {
        echo "$program was not found. Run these, with any folder as DIR:" >&2
        echo "  npm install --prefix DIR @anthropic-ai/claude-code @openai/codex openclaw" >&2
        echo "  export AGENTS=DIR/node_modules/.bin" >&2
        exit 2
    }
done
programs=$(realpath "$AGENTS")
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/tmp"

# env -i keeps API keys and the user's own settings out.
env -i PATH="$programs:$PATH:/usr/sbin:/sbin" LANG=C.UTF-8 HOME="$scratch" TMPDIR="$scratch/tmp" \
    PYTHONPATH="$PWD/app:$PWD/core" AGENTS="$programs" \
    unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh \
    "${PYTHON:-.venv/bin/python}" -m pytest -q -m agents --basetemp "$scratch/tests" \
    "${@:-tests/core}"
