"""How far each kind of evidence has predicted this user's own clicks."""

import math

import numpy as np
from numpy.typing import NDArray

from fedps_host.profile.ages import SESSION
from fedps_protocol.weights import Floats

HABITS = (
    "experience",
    "takes_top",
    "returns",
    "rereads",
    "loyal_to_sites",
    "follows_topics",
    "focus",
)
_LESSONS = 100


def estimate_habits(lessons: NDArray[np.void]) -> Floats:
    """One value for each of `HABITS`, from lessons oldest first. Zero stands for unknown."""
    experience = np.log1p(min(len(lessons), _LESSONS)) / 4
    lessons = lessons[-_LESSONS:]
    ranked = lessons["took_top"] >= 0
    # Many people mostly take the top result. Only a long, unbroken run says that one always does.
    top_share = lessons["took_top"][ranked].sum() / (ranked.sum() + 6)
    takes_top = np.clip((top_share - 0.6) / 0.2, 0, 1)

    opened = lessons["opened"].astype(np.float32)
    expected = lessons["expected"].astype(np.float32)
    since_page = _since_last_open(lessons["pages"], opened, lessons["time"])
    since_site = _since_last_open(lessons["sites"], opened, lessons["time"])

    def lift(among: NDArray[np.bool_]) -> float:
        among = among & ranked[:, None]
        return max(-1, math.log((opened[among].sum() + 1) / (expected[among].sum() + 1)))

    interests = lessons["interest"].astype(np.float32)
    earlier = (interests.cumsum(0) - interests) / (np.arange(len(lessons))[:, None] + 2)
    agreement = np.vecdot(earlier, lessons["preference"].astype(np.float32))
    follows_topics = agreement.sum() / np.sqrt((agreement @ agreement + 0.05) * (ranked.sum() + 9))
    # The mean cosine between two lessons: high for someone with few, lasting interests.
    total, count = interests.sum(0), len(lessons)
    focus = (total @ total - np.vdot(interests, interests)) / (count * (count - 1) + 6)
    return np.array(
        [
            experience,
            takes_top,
            lift(np.isfinite(since_page) & (since_page > SESSION)),
            lift(since_page <= SESSION),
            lift(np.isfinite(since_site) & np.isinf(since_page)),
            2 * follows_topics,
            4 * min(focus, 0.5) - 1 if count else 0,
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
