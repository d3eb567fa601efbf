"""Damaged files are read or refused with a message. FEDPS_FUZZ_ROUNDS makes a longer run."""

import gzip
import io
import os
import random
import zipfile
from contextlib import suppress

import pytest

from fedps_host.controls.backup import restore_backup, write_backup
from fedps_host.controls.interests import remove_interests
from fedps_host.controls.rule_lists import format_list, import_list, parse_list
from fedps_host.controls.rules import Rule, Rules
from fedps_host.history.records import Result
from fedps_host.imports.files import read_file
from fedps_host.storage.database import Database
from fedps_protocol.errors import FedpsError
from tests.support import takeout
from tests.support.histories import BREAD, topic_searches

ROUNDS = int(os.environ.get("FEDPS_FUZZ_ROUNDS", "200"))
SPLINTERS = [
    *(bytes([byte]) for byte in b'\0\xff\r\n\t "<>[]{}*/\\@#%:.,-09'),
    *(b"\\ud800", b"\\u0000", b"9999", b"0001", b"1e999", b"null", b"[" * 2000, b"xn--", b"&#0;"),
    *("İ".encode(), "。".encode(), "²".encode(), "\u2028".encode()),
]
RULES = (
    b"---\nname: a\n---\n*://*.a.test/b/*  # c\n@1https://b.test/?q=[*\nc.test\n#fedps:pin d.test\n"
)


def damaged(data, rounds=ROUNDS):
    for seed in range(rounds):
        chance, copy = random.Random(seed), bytearray(data)
        for _ in range(chance.choice([1, 1, 2, 5])):
            start = chance.randrange(len(copy) + 1)
            source = chance.randrange(len(copy) + 1)
            options = [
                chance.choice(SPLINTERS),
                chance.randbytes(1),
                copy[source : source + 40],
                b"",
            ]
            patch = chance.choice(options)
            copy[start : start + chance.choice([0, len(patch), len(patch), 9])] = patch
        yield bytes(copy)


@pytest.mark.parametrize(
    "sample",
    [
        takeout.as_json(),
        takeout.as_html(),
        takeout.as_zip({"Takeout/活动.json": takeout.as_json()}),
        gzip.compress(b'{"query": "a", "results": []}\n' * 3, mtime=0),
        b'{"time": "2026-03-01T09:07:46Z", "query": "a", "results": [{"url": "b"}], "clicks": [0]}',
    ],
    ids=["json", "html", "zip", "gzip", "log"],
)
@pytest.mark.parametrize("memory_cap", [64e6], indirect=True)  # dateparser loads 45 MB of locales.
def test_imports(sample, memory_cap):
    refused = 0
    for data in damaged(sample):
        try:
            for search in read_file(io.BytesIO(data), "file").searches:
                assert isinstance(search.milliseconds, int)
        except FedpsError:
            refused += 1
    assert refused


@pytest.mark.usefixtures("memory_cap")
def test_rule_lists():
    rules = Rules(Database(None))
    for data in damaged(RULES, 3 * ROUNDS):
        with suppress(FedpsError):
            import_list(rules, io.BytesIO(data), "list")
        rules.deciding([Result(line) for line in data.decode(errors="replace").split("\n")])
        stored = list(rules.listed())
        assert parse_list(format_list(stored)) == (stored, [])
        rules.clear()


def test_backups(profile_of):
    original = profile_of(topic_searches(BREAD, 1)[:1])
    Rules(original.database).add([Rule("a.test", "pin")])
    remove_interests(original, [["cats"]])
    write_backup(original, file := io.BytesIO(), lambda searches, _: searches)
    with zipfile.ZipFile(file) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    inside = (
        takeout.as_zip(members | {name: data})
        for name in members
        for data in damaged(members[name], ROUNDS // 2)
    )
    for data in [*damaged(takeout.as_zip(members), ROUNDS // 2), *inside]:
        target = profile_of([])
        try:
            restore_backup(target, io.BytesIO(data), "backup", lambda searches, _: searches)
        except FedpsError:
            assert (target.history.count(), target.removed_interests.get()) == (0, ())


@pytest.mark.parametrize(
    "data",
    [
        b'<div class="outer-cell' * 50_000,
        b'<div class="outer-cell">' + b'<div class="content-cell">' * 2 + b'<a href="' * 100_000,
        b"<" * 1_000_000,
        b"[" * 1_000_000,
        takeout.as_html(date=lambda _: "1, " * 100_000),
    ],
    ids=["cards", "links", "tags", "lists", "dates"],
)
@pytest.mark.timeout(30)
def test_repetition_is_refused_in_linear_time(data):
    with pytest.raises(FedpsError):
        read_file(io.BytesIO(data), "file")
