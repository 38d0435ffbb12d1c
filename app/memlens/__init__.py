"""The memlens command line and workbench. Nothing here is public API."""

import os

# Under the kitty keyboard protocol, an input method's commit of five or more characters
# overflows Textual's parser. Textual reads this once, on import.
os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
# A result waits for the next frame, which at the default 60 is a third of a keystroke's budget.
os.environ.setdefault("TEXTUAL_FPS", "240")
