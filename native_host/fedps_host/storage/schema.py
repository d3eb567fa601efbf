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
        signature INTEGER NOT NULL,
        outcome BLOB NOT NULL,
        verdict INTEGER
    );
    CREATE INDEX searches_by_time ON searches (time);
    CREATE INDEX verdicts ON searches (time, verdict) WHERE verdict IS NOT NULL;

    CREATE TABLE rules (
        place TEXT, pattern TEXT, glob TEXT NOT NULL, action TEXT NOT NULL, added INTEGER NOT NULL,
        PRIMARY KEY (place, pattern)
    ) WITHOUT ROWID;

    CREATE TABLE sightings (
        key INTEGER, time INTEGER, search INTEGER, data BLOB NOT NULL,
        PRIMARY KEY (key, time, search)
    ) WITHOUT ROWID;
    CREATE TABLE lessons_by_time (
        time INTEGER, search INTEGER, lesson INTEGER NOT NULL,
        PRIMARY KEY (time, search)
    ) WITHOUT ROWID;

    CREATE TABLE decoy_sets (
        number INTEGER PRIMARY KEY AUTOINCREMENT, time INTEGER NOT NULL, text INTEGER NOT NULL
    );
    CREATE TABLE decoys_sent (
        decoy_set INTEGER, persona INTEGER, time INTEGER NOT NULL,
        PRIMARY KEY (decoy_set, persona)
    ) WITHOUT ROWID;

    CREATE TABLE decoy_texts (row INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE pages (row INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE summaries (row INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE signatures (row INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE documents (row INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE lessons (row INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE start_offsets (row INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE erased (name TEXT, row INTEGER, PRIMARY KEY (name, row)) WITHOUT ROWID
    """,
]
