"""Hosts that need no code of their own beyond a `Profile`: where memory is, and what loads."""

from memlens_core.hosts.declared import codex, gemini, hermes, letta, nanobot

PROFILES = {
    profile.name: profile
    for profile in (codex.PROFILE, gemini.PROFILE, hermes.PROFILE, nanobot.PROFILE, letta.PROFILE)
}
