"""The SQLite file that all hosts and the CLI share."""
