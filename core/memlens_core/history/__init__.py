"""What memory used to say, and since when it says what it does."""
