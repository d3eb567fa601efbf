"""Reading searches from the files that users bring."""
