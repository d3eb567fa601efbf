"""How far each kind of evidence has predicted this user's own clicks."""

import numpy as np
from numpy.typing import NDArray

from fedps_host.profile.ages import SESSION
from fedps_protocol.weights import Floats

HABITS = ("experience", "takes_top", "returns", "rereads", "loyal_to_sites", "follows_topics")
_LESSONS = 100
_USUAL_TOP_SHARE = 0.25


def estimate_habits(lessons: NDArray[np.void]) -> Floats:
    """One value for each of `HABITS`, from lessons oldest first. Zero stands for unknown."""
    experience = np.log1p(min(len(lessons), _LESSONS)) / 4
    lessons = lessons[-_LESSONS:]
    ranked = lessons["took_top"] >= 0
    takes_top = (lessons["took_top"][ranked] - _USUAL_TOP_SHARE).sum() / (ranked.sum() + 3)

    opened = lessons["opened"].astype(np.float32)
    expected = lessons["expected"].astype(np.float32)
    since_page = _since_last_open(lessons["pages"], opened, lessons["time"])
    since_site = _since_last_open(lessons["sites"], opened, lessons["time"])

    def lift(among: NDArray[np.bool_]) -> float:
        among = among & ranked[:, None]
        return float(np.log((opened[among].sum() + 1) / (expected[among].sum() + 1)))

    interests = lessons["interest"].astype(np.float32)
    earlier = (interests.cumsum(0) - interests) / (np.arange(len(lessons))[:, None] + 2)
    agreement = np.vecdot(earlier, lessons["preference"].astype(np.float32))
    follows_topics = agreement.sum() / np.sqrt((agreement @ agreement + 0.003) * (ranked.sum() + 9))
    return np.array(
        [
            experience,
            2 * takes_top,
            lift(np.isfinite(since_page) & (since_page > SESSION)),
            lift(since_page <= SESSION),
            lift(np.isfinite(since_site) & np.isinf(since_page)),
            2 * follows_topics,
        ],
        np.float32,
    )


def _since_last_open(
    keys: NDArray[np.uint32], opened: Floats, times: NDArray[np.int64]
) -> NDArray[np.float64]:
    """For each result of each lesson, the time since an earlier lesson opened its key, or inf."""
    count = len(keys)
    # One sorted number for (key, lesson), so that a binary search finds the previous open.
    stamps = keys.astype(np.int64) * count + np.arange(count)[:, None]
    opens = np.sort(np.append(stamps[opened > 0], -1))
    previous = opens[np.searchsorted(opens, stamps) - 1]
    same_key = previous // max(count, 1) == keys
    return np.where(same_key, times[:, None] - times[previous % max(count, 1)], np.inf)
