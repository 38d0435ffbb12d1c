"""Write back to the files: exactly the bytes meant, atomically, with undo."""
