"""What outlives the index: the durable store, and writes to disk."""
