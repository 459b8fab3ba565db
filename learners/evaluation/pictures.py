"""Curves as a picture."""

import io
from collections.abc import Mapping

import polars as pl
from matplotlib.figure import Figure

from kb.errors import OntogrowError

FORMATS = ("png", "svg", "pdf")
COLOURS = 10  # in matplotlib's cycle; further curves are dashed


def draw_curves(
    points: pl.DataFrame,
    *,
    x: str,
    y: str,
    by: str,
    title: str,
    form: str = "png",
    levels: Mapping[str, float] | None = None,
    marks: Mapping[str, tuple[float, float]] | None = None,
) -> bytes:
    """A line for each value of `by`, through its rows in order, as the content of a file.

    `levels` are named horizontal lines, and `marks` named points.
    """
    if form not in FORMATS:
        raise OntogrowError(f"A picture's name ends in .{', .'.join(FORMATS)}, not in .{form}")
    figure = Figure(figsize=(9, 5), layout="constrained")
    axes = figure.subplots()
    for number, ((name,), curve) in enumerate(points.group_by(by, maintain_order=True)):
        axes.plot(curve[x], curve[y], "--" if number >= COLOURS else "-", label=_plain(name))
    for name, level in (levels or {}).items():
        axes.axhline(level, color="grey", linestyle=":", label=_plain(name))
    for name, point in (marks or {}).items():
        axes.plot(*point, "o", color="black", fillstyle="none", markersize=9, label=_plain(name))
    axes.set(xlabel=x, ylabel=y, title=_plain(title), xlim=(0, None), ylim=(0, None))
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right center", title=by, frameon=False)
    content = io.BytesIO()
    figure.savefig(content, format=form, dpi=130)
    return content.getvalue()


def _plain(label: object) -> str:
    """Between dollar signs, matplotlib would read a formula."""
    return str(label).replace("$", r"\$")
