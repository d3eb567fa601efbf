"""What the user did before with each result's page, section and site."""

import numpy as np

from fedps_host.profile.ages import DAY, MONTH, SEASON, SESSION, YEAR, fade
from fedps_host.profile.sightings import Sightings
from fedps_host.ranking.page import Page
from fedps_protocol.weights import Floats

PAGE_FEATURES = (
    "just_opened",
    "just_opened_for_query",
    "just_skipped",
    "opened_hours_ago",
    "opened_before",
    "opened_lately",
    "opened_often",
    "opened_for_query",
    "opened_often_for_query",
    "skipped_before",
    "skipped_for_query",
)
SITE_FEATURES = ("site_just_opened", "site_lift", "site_chosen_often", "section_lift")


def click_features(page: Page, sightings: Sightings) -> Floats:
    """A row for each result, with the columns `PAGE_FEATURES` and then `SITE_FEATURES`."""
    wanted = [[keys.page, keys.twin, keys.section, keys.site] for keys in page.keys]
    distinct = {key: i for i, key in enumerate({key: None for row in wanted for key in row})}
    seen, key_index = sightings.recall(list(distinct), page.time)

    age = page.time - seen["time"]
    opened, expected, skipped = seen["opened"], seen["expected"], seen["skipped"]
    now = (age <= SESSION).astype(np.float32)
    earlier, same_query = 1 - now, seen["query"] == page.query_key
    season = fade(age, SEASON)
    returned = opened * earlier
    # A click says less the more its position alone would have drawn it.
    chosen = returned * (1 - np.minimum(expected, 1))
    terms = np.array(
        [
            opened * now,
            opened * now * same_query,
            skipped * now,
            returned * fade(age, DAY / 4),
            returned * fade(age, 4 * YEAR),
            chosen * fade(age, MONTH),
            chosen * fade(age, 2 * YEAR),
            chosen * same_query * season,
            skipped * earlier * season,
            skipped * earlier * same_query * season,
            opened * season,
            expected * season,
        ]
    )
    sums = _sum_by_key(terms, key_index, len(distinct))
    own, twin, section, site = sums[:, [[distinct[key] for key in row] for row in wanted]].T
    own = own + twin
    just, just_query, just_skipped, hours, before, lately, often, query, *rest = own.T
    skips, query_skips, page_opens, page_expected = rest

    def on_other_pages(totals: Floats) -> tuple[Floats, Floats]:
        return (
            np.maximum(totals[:, -2] - page_opens, 0),
            np.maximum(totals[:, -1] - page_expected, 0),
        )

    site_opens, site_expected = on_other_pages(site)
    section_opens, section_expected = on_other_pages(section)
    site_lift = np.log((site_opens + 2) / (site_expected + 2))
    return np.array(
        [
            np.minimum(just, 1),
            np.minimum(just_query, 1),
            np.minimum(just_skipped, 1),
            np.minimum(hours, 1),
            np.minimum(before, 1),
            np.log1p(lately),
            _beyond_one(often),
            np.minimum(query, 1),
            _beyond_one(query),
            np.log1p(skips),
            np.log1p(query_skips),
            np.clip(site[:, 0] - just, 0, 1),
            site_lift,
            _beyond_one(site_opens - 1.5 * site_expected),
            np.log((section_opens + 2) / (section_expected + 2)),
        ],
        np.float32,
    ).T


def _sum_by_key(terms: Floats, key_index: np.ndarray, keys: int) -> Floats:
    sums = np.zeros((len(terms), keys), np.float32)
    if len(key_index):
        present, starts = np.unique(key_index, return_index=True)
        sums[:, present] = np.add.reduceat(terms, starts, axis=1)
    return sums


def _beyond_one(count: Floats) -> Floats:
    """Zero for a single click, which may have been a stray one."""
    grown: Floats = np.log(np.maximum(count, 1))
    return grown
