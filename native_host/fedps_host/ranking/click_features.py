"""What the user did before with each result's page, section and site."""

import numpy as np
from numpy.typing import NDArray

from fedps_host.profile.ages import DAY, MONTH, SEASON, SESSION, YEAR, fade
from fedps_host.profile.sightings import Recalled, Sightings
from fedps_host.ranking.page import Page
from fedps_protocol.weights import Floats

PAGE_FEATURES = (
    "just_opened",
    "just_opened_for_query",
    "just_skipped",
    "opened_before",
    "opened_days_ago",
    "opened_weeks_ago",
    "opened_searches_ago",
    "opened_often",
    "opened_for_query",
    "opened_rate_for_query",
    "opened_and_relevant",
    "skipped_before",
    "skipped_since_opened",
    "skipped_for_query",
)
SITE_FEATURES = ("site_just_opened", "site_lift", "site_chosen_often", "section_lift")

Columns = dict[str, Floats]


def click_features(
    page: Page, sightings: Sightings, lesson_times: NDArray[np.int64], relevance: Floats
) -> Floats:
    """A row for each result, with the columns `PAGE_FEATURES` and then `SITE_FEATURES`."""
    distinct: dict[int, int] = {}
    places = [
        [distinct.setdefault(key, len(distinct)) for key in (k.page, k.twin, k.section, k.site)]
        for k in page.keys
    ]
    names, totals = _totals(page, sightings.recall(list(distinct), page.time), lesson_times)
    by_page, by_twin, by_section, by_site = totals[:, places].transpose(2, 0, 1)
    own, section, site = (
        dict(zip(names, rows, strict=True)) for rows in (by_page + by_twin, by_section, by_site)
    )

    def on_other_pages(wider: Columns) -> tuple[Floats, Floats]:
        opened, expected = (np.maximum(wider[n] - own[n], 0) for n in ("opened", "expected"))
        return opened, expected

    site_opened, site_expected = on_other_pages(site)
    section_opened, section_expected = on_other_pages(section)
    features = {name: np.minimum(own[name], 1) for name in names} | {
        "opened_often": _beyond_one(own["opened_before"]),
        # A familiar page is not wanted wherever it happens to turn up.
        "opened_and_relevant": np.minimum(own["opened_before"], 1) * relevance,
        # After many repeats every result has been opened, and only the rate tells them apart.
        "opened_rate_for_query": np.log((own["query_opened"] + 5) / (own["query_expected"] + 5)),
        **{name: np.log1p(own[name]) for name in PAGE_FEATURES if name.startswith("skipped")},
        "site_just_opened": np.minimum(site["just_opened"] - own["just_opened"], 1),
        "site_lift": np.log((site_opened + 2) / (site_expected + 2)),
        "site_chosen_often": _beyond_one(site_opened - 1.5 * site_expected),
        "section_lift": np.log((section_opened + 2) / (section_expected + 2)),
    }
    return np.array([features[name] for name in (*PAGE_FEATURES, *SITE_FEATURES)]).T


def _totals(
    page: Page, recalled: Recalled, lesson_times: NDArray[np.int64]
) -> tuple[list[str], Floats]:
    """Named sums over the sightings of each key, a row for each name."""
    seen, counts = recalled
    time, opened, skipped = seen["time"], seen["opened"], seen["skipped"]
    age = page.time - time
    now, same_query = age <= SESSION, seen["query"] == page.query_key
    season = fade(age, SEASON)
    returned, passed = opened * ~now, skipped * ~now * season

    # Sightings come newest first, so counting opens from a key's start finds its latest one.
    starts = counts.cumsum() - counts
    opens_so_far = np.append(0, (returned > 0).cumsum())
    newer_opens = opens_so_far[:-1] - np.repeat(opens_so_far[starts], counts)
    latest = returned * (newer_opens == 0)
    was_opened = np.repeat(opens_so_far[starts + counts] > opens_so_far[starts], counts)
    searches_since = len(lesson_times) - np.searchsorted(lesson_times, time, side="right")
    terms = {
        "just_opened": opened * now,
        "just_opened_for_query": opened * (now & same_query),
        "just_skipped": skipped * now,
        "opened_before": returned * fade(age, 4 * YEAR),
        "opened_days_ago": latest * fade(age, 3 * DAY),
        "opened_weeks_ago": latest * fade(age, MONTH),
        "opened_searches_ago": latest / np.sqrt(1 + searches_since),
        # A click says less the more its position alone would have drawn it.
        "opened_for_query": returned * same_query * season * (1 - seen["expected"]),
        "skipped_before": passed,
        "skipped_since_opened": skipped * (was_opened & (newer_opens == 0) & ~now),
        "skipped_for_query": passed * same_query,
        "query_opened": returned * same_query * season,
        "query_expected": seen["expected"] * (same_query & ~now) * season,
        "opened": opened * season,
        "expected": seen["expected"] * season,
    }
    totals = np.zeros((len(terms), len(counts)), np.float32)
    if len(seen):
        rows = np.array(list(terms.values()), np.float32)
        totals[:, counts > 0] = np.add.reduceat(rows, starts[counts > 0], axis=1)
    return list(terms), totals


def _beyond_one(count: Floats) -> Floats:
    """Zero for a single click, which may have been a stray one."""
    grown: Floats = np.log(np.maximum(count, 1))
    return grown
