"""The figures that take a library to draw, as SVG. The libraries load on first use."""

import io
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from parity.harness.pictures.model import Cloud, Curve, Figure, Histogram
from parity.printable import printable

COLOURS = {"r": "#3566a8", "python": "#7d5ba6"}
_INK = "#59636e"
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "parity",
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    **dict.fromkeys(("axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"), _INK),
}
_FILLER = "\ue000"  # the layout's font has no wide characters, so each is given a second cell


def svg(figure: Histogram | Cloud | Curve, other: Figure | None, side: str) -> str:
    """`figure` in its side's colour, on axes that would hold the `other` side's too."""
    other = other if type(other) is type(figure) else figure
    drawn = _cloud(figure) if isinstance(figure, Cloud) else _plot(figure, other)
    return drawn.replace(COLOURS["r"], COLOURS[side])


@lru_cache(maxsize=8)  # the two sides are most often equal
def _plot(figure: Histogram | Curve, other: Any) -> str:
    output = io.StringIO()
    with _axes() as axes:
        if isinstance(figure, Histogram):
            axes.stairs(figure.counts, figure.edges, fill=True, color=COLOURS["r"], linewidth=0)
            axes.set(xlabel="value", ylabel="count")
            axes.set_ylim(0, 1.05 * max(1, *figure.counts, *other.counts))
        else:
            _curve(axes, figure, other)
        axes.figure.savefig(output, format="svg", metadata={"Date": None, "Creator": None})
    return output.getvalue()


@contextmanager
def _axes() -> Iterator[Any]:
    from matplotlib import figure, style

    # The browser draws the text, so it does not matter which glyphs Matplotlib's font lacks.
    with style.context(["default", _STYLE]), warnings.catch_warnings(action="ignore"):
        axes = figure.Figure(figsize=(4.6, 2.3)).add_axes((0.16, 0.2, 0.81, 0.74))
        axes.locator_params(nbins=5)
        yield axes


def _curve(axes: Any, curve: Curve, other: Curve) -> None:
    for line in other.lines:
        axes.plot(line.x, line.y, visible=False)
    for line, marker in zip(curve.lines, "os^vDx", strict=False):
        dots = marker if len(line.x) <= 50 else ""
        label = printable(line.name)
        axes.plot(line.x, line.y, marker=dots, markersize=4, color=COLOURS["r"], label=label)
    x_label = printable(curve.x_label)
    if curve.chosen is not None:
        axes.axvline(curve.chosen, color=_INK, linestyle=":", linewidth=1)
        x_label += f" (chosen: {curve.chosen:.4g})"
    if all(x.is_integer() for line in curve.lines for x in line.x):
        axes.locator_params("x", integer=True)
    if len(curve.lines) > 1:
        axes.legend(frameon=False, fontsize=7)
    axes.set(xlabel=x_label, ylabel=printable(curve.y_label))


@lru_cache(maxsize=8)
def _cloud(cloud: Cloud) -> str:
    from wordcloud import WordCloud

    layout = WordCloud(
        width=400,
        height=200,
        max_font_size=40,
        min_font_size=9,
        font_step=2,
        margin=6,
        prefer_horizontal=1,
        relative_scaling=0.55,
        background_color=None,
        mode="RGBA",
        random_state=1,
        color_func=lambda *_, **__: COLOURS["r"],
    )
    layout.generate_from_frequencies(
        dict(zip(map(_spaced, cloud.words), cloud.weights, strict=True))
    )
    drawn = layout.to_svg().replace("'Droid Sans Mono'", "'DejaVu Sans Mono',Menlo,monospace")
    return drawn.replace(_FILLER, "").replace("<svg ", '<svg viewBox="0 0 400 200" ', 1)


def _spaced(word: str) -> str:
    shown = "␣".join(printable(word).replace("\n", " ").replace("\t", " ").split(" "))
    return shown + _FILLER * sum(unicodedata.east_asian_width(c) in "WF" for c in shown)
