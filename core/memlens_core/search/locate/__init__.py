"""`locate`: from what the owner says is true, to the lines that say otherwise."""
