"""How a population behaves. Each user draws their own value from each range."""

from dataclasses import dataclass

Range = tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class Habits:
    """The defaults are the pretraining population. Strengths are log-odds of a click."""

    top_takers: float = 0.04
    """The share of users who open the top result whatever it is."""
    patternless: float = 0.1
    """The share who have no interests or favourites and never return on purpose."""

    position_bias: Range = (0.2, 1.3)
    """A result at position p is looked at in proportion to 1 / p to this power."""
    trust_in_quality: Range = (0.2, 0.7)
    stray_clicks: Range = (0.0, 0.1)
    """The share of searches in which a random result is opened."""
    extra_clicks: Range = (0.05, 0.5)
    abandonment: Range = (0.0, 0.3)

    interests: Range = (0.5, 4.5)
    interest_days: Range = (90, 1500)
    """How long an interest lasts."""
    on_interest: Range = (0.5, 1.0)
    """The share of sittings that are about a lasting interest."""
    interest_strength: Range = (1.0, 3.5)
    taste_strength: Range = (0.0, 1.5)
    """The spread of a user's lasting likes and dislikes for the words of a page."""
    intent_strength: Range = (0.0, 1.5)
    """The pull of what the present sitting is about."""
    ambiguous_queries: Range = (0.1, 0.4)
    """The share of queries whose results mix unrelated meanings, of which one is wanted."""

    favourite_sites: Range = (0, 5)
    site_strength: Range = (0.5, 3.0)
    navigation: Range = (0.0, 0.12)

    returning: Range = (0.0, 0.35)
    """The share of sittings that look for a page read on an earlier day."""
    familiar_strength: Range = (1.5, 6.0)
    """The pull of the last page read on an earlier day, when it turns up by chance. Memory of
    older pages fades by a power law."""
    reread_strength: Range = (-3.0, -0.5)
    """The pull of a page read in this sitting."""
    skipped_strength: Range = (-0.8, 0.0)
    """The pull of a page passed over in this sitting."""

    reformulation: Range = (0.05, 0.65)
    """The chance that another search follows in the same sitting."""
    hours_between_sittings: Range = (3, 700)
    """Drawn on a logarithmic scale."""
