"""The models that memlens talks to: chat, embeddings, and the endpoints that serve them."""
