"""Site rules. They stay in an index, so a ranking costs the same however many there are."""

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

import msgspec

from fedps_host.controls.patterns import parse_pattern, places, target
from fedps_host.controls.sites import split_link
from fedps_host.history.records import Result
from fedps_host.storage.database import Database

Action = Literal["pin", "raise", "allow", "lower", "block"]
""""allow" is an exception: it lifts every block from what it matches."""


class Rule(msgspec.Struct, frozen=True):
    pattern: str
    action: Action


class Rules:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, rules: Iterable[Rule], *, overwrite: bool = True) -> int:
        """Store all or none, and count those that changed something."""
        now = int(time.time() * 1000)
        rows = {}
        for rule in rules:
            text, place, glob = parse_pattern(rule.pattern)
            rows[text] = (place, text, glob, rule.action, now)
        on_conflict = (
            "UPDATE SET action = excluded.action, added = excluded.added "
            "WHERE action != excluded.action"
            if overwrite
            else "NOTHING"
        )
        statement = f"INSERT INTO rules VALUES (?, ?, ?, ?, ?) ON CONFLICT DO {on_conflict}"
        with self._database.writing():
            return sum(self._database.execute(statement, *row).rowcount for row in rows.values())

    def remove(self, pattern: str) -> bool:
        text, place, _ = parse_pattern(pattern)
        with self._database.writing():
            statement = "DELETE FROM rules WHERE place = ? AND pattern = ?"
            return self._database.execute(statement, place, text).rowcount > 0

    def clear(self) -> int:
        with self._database.writing():
            return self._database.execute("DELETE FROM rules").rowcount

    def count(self, containing: str = "") -> int:
        statement = "SELECT count(*) FROM rules WHERE instr(lower(pattern), lower(?))"
        return int(self._database.value(statement, containing.strip()))

    def listed(self, containing: str = "", limit: int = -1, offset: int = 0) -> Iterator[Rule]:
        """The latest first."""
        for pattern, action in self._database.execute(
            "SELECT pattern, action FROM rules WHERE instr(lower(pattern), lower(?)) "
            "ORDER BY added DESC, place, pattern LIMIT ? OFFSET ?",
            containing.strip(),
            limit,
            offset,
        ):
            yield Rule(pattern, action)

    def deciding(self, results: Sequence[Result]) -> list[Rule | None]:
        """For each result, the most specific rule that matches it."""
        if not self._database.value("SELECT 1 FROM rules LIMIT 1"):
            return [None] * len(results)
        links = [split_link(result.url) for result in results]
        candidates = [places(link) for link in links]
        wanted = msgspec.json.encode({place for row in candidates for place in row}).decode()
        taken = {
            place
            for (place,) in self._database.execute(
                "SELECT value FROM json_each(?) "
                "WHERE EXISTS (SELECT 1 FROM rules WHERE place = value)",
                wanted,
            )
        }
        return [
            self._decide([place for place in row if place in taken], target(link))
            if not taken.isdisjoint(row)
            else None
            for link, row in zip(links, candidates, strict=True)
        ]

    def _decide(self, where: list[str], link: str) -> Rule | None:
        matching = [
            Rule(pattern, action)
            for place in where
            for pattern, action in self._database.execute(
                "SELECT pattern, action FROM rules WHERE place = ? AND ? GLOB glob "
                "ORDER BY length(pattern) DESC, pattern",
                place,
                link,
            )
        ]
        if any(rule.action == "allow" for rule in matching):
            matching = [rule for rule in matching if rule.action != "block"]
        return matching[0] if matching else None
