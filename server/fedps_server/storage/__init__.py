"""All that the server must remember, in one SQLite file."""
