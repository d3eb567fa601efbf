"""The status page: plain HTML with an inline plot, and no script."""

from datetime import UTC, datetime
from typing import NamedTuple

import jinja2

from fedps_server.status import Status

_LEFT, _RIGHT, _MIDDLE, _HALF_HEIGHT = 130, 700, 100, 85

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("fedps_server.network", "."),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["time"] = lambda stamp: f"{datetime.fromtimestamp(stamp, UTC):%Y-%m-%d %H:%M}"


class _Point(NamedTuple):
    step: int
    quality: float
    x: float
    y: float
    top: float
    bottom: float


def render_status(status: Status) -> str:
    measured = [
        (step.number, step.quality, 1.96 * (step.quality_noise or 0))
        for step in reversed(status.steps)
        if step.quality is not None
    ]
    points = [
        _Point(
            number,
            quality,
            round(_LEFT + (_RIGHT - _LEFT) * (index + 0.5) / len(measured), 1),
            *(_height(value) for value in (quality, quality + margin, quality - margin)),
        )
        for index, (number, quality, margin) in enumerate(measured)
    ]
    return _TEMPLATES.get_template("status_page.html").render(status=status, points=points)


def _height(quality: float) -> float:
    return round(_MIDDLE - _HALF_HEIGHT * min(max(quality, -1), 1), 1)
