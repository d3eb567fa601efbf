"""Rules as a uBlacklist list."""

import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO, cast

import msgspec

from fedps_host.controls.patterns import parse_pattern
from fedps_host.controls.rules import Action, Rule, Rules
from fedps_protocol.errors import FedpsError

MAX_LIST_BYTES = 50_000_000

# uBlacklist cannot pin or lower, so those rules travel as comments that it ignores.
_PREFIXES: dict[Action, str] = {
    "block": "",
    "allow": "@",
    "raise": "@1",
    "pin": "#fedps:pin ",
    "lower": "#fedps:lower ",
}
_PREFIX = re.compile(r"#fedps:(pin|lower)\s|@(\d*)")
_COMMENT = re.compile(r"(?:^|\s)#")
_EXPRESSION = re.compile(r"[/(!]|\w+\s*(?:/|[=^$*]=|=)|\S+\s+@if\b")


class Unsupported(msgspec.Struct):
    line: int
    text: str
    reason: str


class ListImported(msgspec.Struct):
    added: int
    already_held: int
    unsupported: list[Unsupported]


def import_list(rules: Rules, file: BinaryIO, name: str) -> ListImported:
    data = file.read(MAX_LIST_BYTES + 1)
    if len(data) > MAX_LIST_BYTES:
        raise FedpsError(f"{name} is over the limit of {MAX_LIST_BYTES:,} bytes for a list.")
    try:
        found, unsupported = parse_list(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise FedpsError(f"{name} is not UTF-8 text. Save it as UTF-8.") from error
    added = rules.add(found)
    return ListImported(added, len(found) - added, unsupported)


def parse_list(text: str) -> tuple[list[Rule], list[Unsupported]]:
    found: dict[str, Rule] = {}
    unsupported = []
    for number, line in _rule_lines(text):
        try:
            # As in uBlacklist, an exception outweighs a block wherever it stands.
            if (rule := _parse_line(line)) and (
                rule.action != "block" or rule.pattern not in found
            ):
                found[rule.pattern] = rule
        except FedpsError as error:
            unsupported.append(Unsupported(number, line[:200], str(error)))
    return list(found.values()), unsupported


def format_list(rules: Iterable[Rule]) -> str:
    return "".join(f"{_PREFIXES[rule.action]}{rule.pattern}\n" for rule in rules)


def _rule_lines(text: str) -> Iterator[tuple[int, str]]:
    """The numbered lines that are neither blank nor part of a subscription's YAML header."""
    lines = [(n, line.strip()) for n, line in enumerate(re.split(r"\r\n?|\n", text), 1)]
    lines = [(number, line) for number, line in lines if line]
    fences = [place for place, (_, line) in enumerate(lines) if line == "---"]
    return iter(lines[fences[1] + 1 :] if len(fences) > 1 and fences[0] == 0 else lines)


def _parse_line(line: str) -> Rule | None:
    action: Action = "block"
    if prefix := _PREFIX.match(line):
        action = cast(Action, prefix[1] or ("raise" if prefix[2].strip("0") else "allow"))
        line = line[prefix.end() :]
    line = _COMMENT.split(line, maxsplit=1)[0].strip()
    if not (line or prefix):
        return None
    if _EXPRESSION.match(line):
        raise FedpsError("Regular expressions and conditions are not supported.")
    if "/" not in line and "." not in line.strip("."):
        # A stray word, such as a heading, must not block a top-level domain.
        raise FedpsError("This is neither a site nor a match pattern.")
    return Rule(parse_pattern(line).text, action)
