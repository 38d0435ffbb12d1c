"""Find the words that an edit took out of one line, wherever else they stand."""
