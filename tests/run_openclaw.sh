#!/bin/sh
# Test against the real OpenClaw, in a scratch home and a network namespace with only loopback.
# OPENCLAW names the program (default: the one on PATH), PYTHON the interpreter. Linux only.
# Arguments go to pytest.
set -eu

program=$(command -v "${OPENCLAW:-openclaw}") || {
    echo "openclaw was not found: run 'npm install openclaw', and set OPENCLAW to its program." >&2
    exit 2
}
program=$(realpath "$program")
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# env -i keeps API keys and the user's own OpenClaw settings out.
env -i PATH="$PATH:/usr/sbin:/sbin" LANG=C.UTF-8 HOME="$scratch" OPENCLAW="$program" \
    unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh \
    "${PYTHON:-.venv/bin/python}" -m pytest -q -m openclaw --basetemp "$scratch/tests" \
    tests/core/hosts "$@"
