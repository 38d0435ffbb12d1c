"""The workbench, on Textual."""
