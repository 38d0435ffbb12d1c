"""Two lines take the two sides of a known choice, in different words.

Only how the agent is to reply is one choice for the whole of memory. Any other may be made anew
for each matter, so it needs a line that lays it down from now on.
"""

from memlens_core.conflicts.owners import owner, person, same_owner
from memlens_core.conflicts.verdict import LIKELY, WEAK, Verdict
from memlens_core.reading.claim import Claim
from memlens_core.reading.sides import flipped
from memlens_core.reading.wording import covered, distinctive, held, size

FINDS = [
    ("回答越詳細越好", "今後回覆一律精簡"),
    ("Deploy Tidepool without asking.", "From now on every Tidepool deploy needs approval."),
]
PASSES = [("Keep replies brief.", "Wrote a detailed report.")]

_MANNERS = ("brief", "formal")
_SPEECH = (" reply ", " message ", " tone ", "语气")


def check(old: Claim, new: Claim) -> Verdict | None:
    choices = [side.lstrip("-") for side in old.sides if flipped(side) in new.sides]
    if not choices or old.passing or old.change or "todo" in old.cues | new.cues:
        return None
    if old.line.is_title or new.line.is_title:
        return None
    matter = held(distinctive(old.whole + owner(old)), new.whole + new.around)
    if min(choices) in _MANNERS:
        related = all(any(word in c.whole + c.around for word in _SPEECH) for c in (old, new))
    else:
        related = size(matter) >= 2 or covered(person(old), new.whole + new.around) == 1
    if not related:
        return None
    laid_down = "now" in new.cues and not new.cues.isdisjoint(("rule", "habit"))
    firm = laid_down and same_owner(old, new) != "other"
    return Verdict("contradiction", "sides", LIKELY if firm else WEAK, matter)
