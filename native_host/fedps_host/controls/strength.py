"""Turning personalization up or down."""

from dataclasses import replace

from fedps_host.ranking.example import Example


def at_strength(example: Example, strength: float) -> Example:
    """Scales all evidence. Without any, the model is left with the engine's order."""
    if strength == 1:
        return example
    return replace(
        example, features=example.features * strength, text_trust=example.text_trust * strength
    )
