"""From a query to hits, suspects and the prompt."""
