"""Entities, the edges that lines plainly state, and whether two edges clash."""
