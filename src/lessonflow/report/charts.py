"""Charts as SVG, with no script, font or link. They show numbers and dates only, so no captured text is in them."""

import io
import re
from datetime import date

import matplotlib
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

# Each is drawn in its light colour, and `themed` turns that into the CSS variable of the same name.
_COLOURS = {"accent": "#4f5bd5", "muted": "#5f6775", "line": "#e2e5ea", "card": "#ffffff"}
_SIZE_INCHES = (4.2, 2.3)
_DATES_SHOWN = 4
_TODAY = "today"


def repeats_per_session(trend: pd.DataFrame) -> str:
    axes = _axes(trend)
    axes.bar(trend.index, trend["repeats_per_session"].fillna(0), width=0.68, color=_COLOURS["accent"])
    axes.set_ylim(0, max(axes.get_ylim()[1], 1))
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    return _svg(axes, "repeats")


def repeat_share(trend: pd.DataFrame) -> str:
    axes = _percent_line(trend, trend["repeat_share"] * 100)
    axes.yaxis.set_major_formatter(PercentFormatter())
    return _svg(axes, "share")


def health(trend: pd.DataFrame, today: int | None) -> str:
    """The score goes on changing after the last active day, so a history that ends earlier gets a point for today."""
    if today is not None:
        trend = pd.concat([trend, pd.DataFrame({"until": [_TODAY], "health": [today]})], ignore_index=True)
    return _svg(_percent_line(trend, trend["health"]), "health")


def themed(svg: str) -> str:
    """The chart for use inside the page, where it follows the light or dark scheme."""
    for name, colour in _COLOURS.items():
        svg = svg.replace(colour, f"var(--{name})")
    return re.sub(r'<g id="[^"]*"', "<g", svg)  # Every chart numbers its groups alike.


def _percent_line(trend: pd.DataFrame, values: "pd.Series[float]") -> Axes:
    axes, known, colour = _axes(trend), values.dropna(), _COLOURS["accent"]
    axes.fill_between(known.index, known, color=colour, alpha=0.12, linewidth=0)
    axes.plot(known.index, known, color=colour, linewidth=2, marker="o", markersize=3.5, clip_on=False, zorder=3)
    axes.set(ylim=(0, 100), yticks=[0, 25, 50, 75, 100])
    return axes


def _axes(trend: pd.DataFrame) -> Axes:
    figure = Figure(figsize=_SIZE_INCHES, facecolor=_COLOURS["card"])
    axes = figure.add_axes((0.125, 0.13, 0.83, 0.82), frameon=False, axisbelow=True)
    ticks = trend.index[:: -(1 + (len(trend) - 1) // _DATES_SHOWN)]
    axes.set_xticks(ticks, [_label(trend["until"][tick]) for tick in ticks])
    axes.set_xlim(min(-0.6, len(trend) - 5.6), len(trend) - 0.4)
    axes.grid(axis="y", color=_COLOURS["line"], linewidth=0.8)
    axes.tick_params(length=0, pad=6, labelsize=10.5, labelcolor=_COLOURS["muted"])
    return axes


def _label(until: str) -> str:
    return until if until == _TODAY else date.fromisoformat(until).strftime("%d %b").lstrip("0")


def _svg(axes: Axes, name: str) -> str:
    drawn, figure = io.StringIO(), axes.get_figure(root=True)
    assert figure
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": name}):
        figure.savefig(drawn, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return drawn.getvalue()[drawn.getvalue().index("<svg") :]
