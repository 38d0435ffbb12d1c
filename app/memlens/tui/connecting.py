"""Offer to put memlens inside the agent."""

from contextlib import suppress

from memlens.plugins import install
from memlens.tui.panes.hits import notice
from memlens.tui.screens.base import Page
from memlens.tui.screens.dialogs import Confirm
from memlens.words import say, word
from memlens_core import MemlensError
from memlens_core.workbench.machine import is_first_time
from memlens_core.workbench.plugins import plugin_place

_OFFER_SECONDS = 20


def offer_once(page: Page) -> None:
    """A note in the corner, so that typing goes on."""
    with suppress(MemlensError):  # there is no such agent
        place = plugin_place(page.bench.agent.name, page.bench.root)
        if not install.is_installed(place) and is_first_time(f"offered to {place.label}"):
            page.notify(
                say("install.offer", agent=place.label), timeout=_OFFER_SECONDS, markup=False
            )


async def connect(page: Page) -> None:
    app, name = page.app, page.bench.agent.name
    place = plugin_place(name, page.bench.root)
    question, *details = install.what_changes(place)
    rows = [notice(line, "") for line in details]
    if not await app.push_screen_wait(Confirm(question, say("install.yes"), rows)):
        return
    await app.in_thread(install.install, place)
    page.tell(word(place.obstacle) if place.obstacle else say(f"install.done_{name}"))
    if chat := place.owners_chat:
        daily = Confirm(say("install.confirm_digest", to=chat), say("install.yes"))
        if await app.push_screen_wait(daily):
            await app.in_thread(install.schedule, place, chat)
            page.tell(say("install.scheduled", to=chat))
