"""Drive the real workbench through a script, live or into files."""
