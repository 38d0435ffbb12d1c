"""What passages assert, and the entities and relations that follow from it."""
