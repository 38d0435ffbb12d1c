"""Make room in the always-loaded files: their outline, what can go, and the edits that take it."""
