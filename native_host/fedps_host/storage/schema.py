"""The stored format. `PRAGMA user_version` counts the migrations that a file has had."""

MIGRATIONS: list[str] = [
    """
    CREATE TABLE state (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

    CREATE TABLE searches (
        number INTEGER PRIMARY KEY,
        id_hash BLOB NOT NULL UNIQUE,
        time INTEGER NOT NULL,
        page INTEGER NOT NULL,
        summary INTEGER NOT NULL,
        outcome BLOB NOT NULL
    );
    CREATE INDEX searches_by_time ON searches (time);

    CREATE TABLE sightings (
        key INTEGER, time INTEGER, search INTEGER, data BLOB NOT NULL,
        PRIMARY KEY (key, time, search)
    ) WITHOUT ROWID;
    CREATE TABLE lessons_by_time (
        time INTEGER, search INTEGER, lesson INTEGER NOT NULL,
        PRIMARY KEY (time, search)
    ) WITHOUT ROWID;

    CREATE TABLE pages (row INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE summaries (row INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE lessons (row INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE start_offsets (row INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE erased (name TEXT, row INTEGER, PRIMARY KEY (name, row)) WITHOUT ROWID
    """,
]
