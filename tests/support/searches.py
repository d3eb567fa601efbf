"""Small searches for tests."""

from datetime import UTC, datetime, timedelta

import msgspec

from fedps_host.history.records import Result, Search

NOW = datetime(2026, 6, 1, 12, tzinfo=UTC)


def ago(**span):
    return NOW - timedelta(**span)


def results_for(query, count=10):
    """Results that differ in nothing but their site."""
    slug = "-".join(query.split())
    return [
        Result(f"https://{slug}-{rank}.example/page", f"{query} {rank}", f"All about {query}.")
        for rank in range(count)
    ]


def search(query, *, time=NOW, results=None, **fields):
    results = results_for(query) if results is None else results
    return Search(query=query, time=time, results=results, **fields)


def as_json(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def write_log(path, searches):
    path.write_bytes(msgspec.json.Encoder().encode_lines(searches))
    return path
