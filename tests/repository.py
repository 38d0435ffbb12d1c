"""Real git repositories, made whatever the user's own git configuration says."""

import os
import shutil
import subprocess

import pytest


def git(root, *args):
    environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    if not shutil.which("git"):
        pytest.skip("needs git")
    done = subprocess.run(
        ["git", "-C", root, *args], check=True, capture_output=True, text=True, env=environment
    )
    return done.stdout.strip()


def commit(root, date=None, author="Bo", message="note"):
    """Commit everything, on that day or now, and give the commit's id."""
    git(root, "init")
    git(root, "add", "-A")
    who = "-c", f"user.name={author}", "-c", "user.email=a@example.com"
    when = ("--date", f"{date}T00:30:00+08:00") if date else ()
    git(root, *who, "commit", "--allow-empty", "-m", message, *when)
    return git(root, "rev-parse", "HEAD")
