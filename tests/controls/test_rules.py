import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fedps_host.controls.arrangement import arrange
from fedps_host.controls.rule_lists import format_list, import_list, parse_list
from fedps_host.controls.rules import Rule, Rules
from fedps_host.history.records import Result
from fedps_host.storage.database import Database
from fedps_protocol.errors import FedpsError
from tests.support.searches import ago, search


def decided(rules, url):
    stored = Rules(Database(None))
    stored.add(Rule(pattern, action) for pattern, action in rules.items())
    [rule] = stored.deciding([Result(url)])
    return rule and rule.action


@pytest.mark.parametrize(
    ("pattern", "url", "matches"),
    [
        ("example.com", "https://example.com/", True),
        ("WWW.Example.com", "http://a.b.example.com:8080/x?y#z", True),
        ("example.com", "https://notexample.com/", False),
        ("example.com", "https://example.com.evil.test/", False),
        ("example.com", "https://example.com@evil.test/", False),
        ("example.com", "https://www.example.com › docs › intro", True),
        ("example.com", "https://www.google.com/url?q=https://example.com/a&sa=U", True),
        ("例子.中国", "https://xn--fsqu00a.xn--fiqs8s/", True),
        ("*://example.com/*", "https://www.example.com/", False),
        ("https://example.com/*", "http://example.com/", False),
        ("*://*.example.com/r/a/*", "https://example.com/r/a/post", True),
        ("*://*.example.com/r/a/*", "https://example.com/r/ab/post", False),
        ("*://*.example.com/r/a/*", "https://example.com", False),
        ("*://example.com/p?id=[1]*", "https://example.com/p?id=[1]2", True),
        ("*://example.com/p?id=*", "https://example.com/pxid=1", False),
        ("*://example.com/维基/*", "https://example.com/%E7%BB%B4%E5%9F%BA/a", True),
        ("*://*/*/amp/*", "https://any.test/news/amp/1", True),
        ("*://*.xyz/*", "https://spam.xyz/", True),
    ],
)
def test_what_a_pattern_matches(pattern, url, matches):
    assert bool(decided({pattern: "block"}, url)) == matches


PATHS = st.text("ab/?[", max_size=8).map("/".__add__)


@given(st.text("ab/*?[", max_size=7).map("/".__add__), PATHS)
def test_the_index_finds_all_that_a_plain_scan_would(pattern, path):
    expected = re.fullmatch(".*".join(map(re.escape, pattern.split("*"))), path)
    assert bool(decided({f"*://*.a.test{pattern}": "pin"}, f"https://b.a.test{path}")) == bool(
        expected
    )


def test_the_most_specific_rule_decides_and_an_exception_lifts_any_block():
    rules = {"a.test": "raise", "ads.a.test": "block", "*://*.a.test/old/*": "lower"}
    assert decided(rules, "https://a.test/new") == "raise"
    assert decided(rules, "https://a.test/old/1") == "lower"
    assert decided(rules, "https://ads.a.test/old/1") == "block"
    assert decided(rules | {"*://*.test/*": "allow"}, "https://ads.a.test/") == "raise"


def test_rules_outrank_what_was_learned(personalizer):
    personalizer.import_searches(search("q", time=ago(days=n), clicks=[3]) for n in range(1, 9))
    actions = {3: "lower", 0: "block", 9: "pin", 7: "raise"}
    Rules(personalizer.database).add(Rule(f"q-{n}.example", a) for n, a in actions.items())
    arrangement = arrange(personalizer, search("q"))
    assert arrangement.order[:2] == [9, 7]
    assert arrangement.order[-2:] == [3, 0]
    assert arrangement.blocked == [0]


def test_a_lookup_does_the_same_work_among_many_rules():
    def steps(count):
        database, ticks = Database(None), []
        rules = Rules(database)
        rules.add(Rule(f"*://*.site{n}.test/*", "block") for n in range(count))
        rules.add(Rule(f"*://*.forum.test/r/{n}/*", "block") for n in range(count))
        database.execute("SELECT 1").connection.set_progress_handler(lambda: ticks.append(1), 1)
        assert all(
            rules.deciding([Result("https://site1.test"), Result("https://forum.test/r/1/")])
        )
        return len(ticks)

    assert steps(2000) < 1.2 * steps(5)


LIST = """\
---
name: A subscription
---
# A comment
*://*.spam.test/*   # and another
plain.test
@*://good.spam.test/*
@1*://*.liked.test/*
/example\\.(net|org)/
title/buy now/i
url *= "casino"
*://*.x.test/* @if(title*="y")
*://broken*.test/*
Heading
"""


@pytest.mark.parametrize("data", [LIST.encode(), LIST.replace("\n", "\r\n").encode("utf-8-sig")])
def test_a_list_names_each_line_that_is_not_supported(data):
    rules = Rules(Database(None))
    imported = import_list(rules, io.BytesIO(data), "list")
    assert [line.line for line in imported.unsupported] == [9, 10, 11, 12, 13, 14]
    assert {rule.pattern: rule.action for rule in rules.listed()} == {
        "*://*.spam.test/*": "block",
        "*://*.plain.test/*": "block",
        "*://good.spam.test/*": "allow",
        "*://*.liked.test/*": "raise",
    }
    again = import_list(rules, io.BytesIO(data), "list")
    assert (imported.added, again.added, again.already_held) == (4, 0, 4)


def test_an_export_keeps_every_action_and_blocks_nothing_else_in_ublacklist():
    actions = ["pin", "raise", "allow", "lower", "block"]
    rules = [Rule(f"*://*.{action}.test/*", action) for action in actions]
    exported = format_list(rules)
    assert parse_list(exported) == (rules, [])
    assert [line for line in exported.splitlines() if line[0] not in "#@"] == [rules[-1].pattern]


def test_one_bad_pattern_stores_none():
    rules = Rules(Database(None))
    with pytest.raises(FedpsError, match="two words"):
        rules.add([Rule("fine.test", "pin"), Rule("two words", "pin")])
    assert rules.count() == 0
