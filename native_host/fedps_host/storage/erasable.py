"""Tables for data that must leave no copy behind when it is forgotten.

SQLite moves rows between pages as others are deleted or resized, and `secure_delete` does not
always clear the place that a row left. Rows that are only ever appended, and erased by writing
zeros of the same length, never move. That makes erasing sure without rewriting the file.
"""

from fedps_host.storage.database import Database

# A small file is rewritten in a moment; a large one only when much of it is zeros.
_SMALL_FILE_BYTES = 32_000_000
_WASTED_SHARE = 0.25


class ErasableTable:
    def __init__(self, database: Database, name: str) -> None:
        self._database = database
        self._name = name

    def append(self, data: bytes) -> int:
        cursor = self._database.execute(f"INSERT INTO {self._name} (data) VALUES (?)", data)
        assert cursor.lastrowid
        return cursor.lastrowid

    def erase(self, row: int) -> None:
        self._database.execute(
            f"UPDATE {self._name} SET data = zeroblob(length(data)) WHERE row = ?", row
        )
        self._database.execute("INSERT INTO erased VALUES (?, ?)", self._name, row)

    def clear(self) -> None:
        self._database.execute(f"DELETE FROM {self._name}")
        self._database.execute("DELETE FROM erased WHERE name = ?", self._name)


def scrub(database: Database) -> None:
    """After erasing, remove the copies outside the tables. Call it outside a transaction."""
    database.delete_set_aside_copies()
    size = database.value("PRAGMA page_count") * database.value("PRAGMA page_size")
    erased = database.value("SELECT count(*) FROM erased WHERE name = 'pages'")
    kept = database.value("SELECT count(*) FROM searches")
    if size < _SMALL_FILE_BYTES or erased >= _WASTED_SHARE * kept:
        with database.writing():
            for (name,) in database.execute("SELECT DISTINCT name FROM erased").fetchall():
                database.execute(
                    f"DELETE FROM {name} WHERE row IN (SELECT row FROM erased WHERE name = ?)", name
                )
            database.execute("DELETE FROM erased")
        database.execute("VACUUM")
    database.empty_write_ahead_log()
