"""Curves and cobwebs on the page."""

from collections.abc import Sequence
from math import ceil, isnan

from matplotlib.axes import Axes
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from .cobwebs import Cobweb
from .figures import GREY, Plot, journal_style, math_label
from .tracing import Mark, Traced

_MARKERS = "os^Dv"
#: A closed form with more characters of LaTeX than this gives way to the digits.
_SHORT_FORM = 32


def mark_label(mark: Mark) -> str:
    """A place's closed form if it is short, or else its digits."""
    if mark.latex and len(mark.latex) <= _SHORT_FORM and "operatorname" not in mark.latex:
        return math_label(mark.latex, mark.digits)
    return mark.digits.replace("-", "−")


def curves(
    traced: Sequence[Traced],
    labels: Sequence[str],
    marks: Sequence[tuple[float, str]],
    xlabel: str,
    ylabel: str | None,
) -> Plot:
    """The curves on one pair of axes, with marks named above them and the key below."""
    with journal_style():
        figure = Plot()
        figure.problems = tuple(problem for item in traced for problem in item.problems)
        axes = figure.add_subplot(xlabel=xlabel, ylabel=ylabel or "")
        for i, curve in enumerate(item.curve for item in traced):
            (line,) = axes.plot(curve.xs, curve.ys)
            axes.update_datalim([(curve.xs[0], 0), (curve.xs[-1], 0)], updatey=False)
            if curve.discrete:
                size = 4 if len(curve.xs) <= 60 else 1.5
                line.set(linestyle="", marker=_MARKERS[i % 5], markersize=size, clip_on=False)
                axes.set_xmargin(0.03)
            elif i >= 5:  # the dashes have come round again
                line.set(marker=_MARKERS[i // 5], markersize=4, markevery=0.12)
        if all(x.is_integer() for item in traced for x in item.curve.xs):
            axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
        if any(item.curve.window for item in traced):
            ends = [
                y for item in traced for y in item.curve.window or item.curve.ys if not isnan(y)
            ]
            axes.set_ylim(max(min(ends), axes.get_ylim()[0]), min(max(ends), axes.get_ylim()[1]))
        _key(figure, axes, labels)
        figure.draw_without_rendering()  # the marks need to know how wide the axes come out
        found = [(mark.place, mark_label(mark)) for item in traced for mark in item.marks]
        _mark(axes, [*found, *marks])
    return figure


def _key(figure: Plot, axes: Axes, labels: Sequence[str]) -> None:
    """Name a lone curve on its axis if there is room, and otherwise in a legend."""
    widest = max(Text(text=label, figure=figure).get_window_extent().width for label in labels)
    inches = widest / figure.dpi
    if len(labels) == 1 and not axes.get_ylabel() and inches < 0.8 * figure.get_figheight():
        axes.set_ylabel(labels[0])
        return
    rows = ceil(len(labels) / max(1, int(figure.get_figwidth() / (inches + 0.75))))
    figure.set_figheight(figure.get_figheight() + 0.25 * rows)
    shown = [" " * label.startswith("_") + label for label in labels]  # or it would be left out
    figure.legend(axes.lines, shown, loc="outside lower center", ncols=ceil(len(labels) / rows))


def _mark(axes: Axes, marks: Sequence[tuple[float, str]]) -> None:
    """A dotted line at each place, with its name above; names that would collide are stacked."""
    start, stop = axes.get_xlim()
    distinct = {round((x - start) / (stop - start), 6): (x, label) for x, label in marks}
    reached: list[float] = []
    for share, (x, label) in sorted(distinct.items()):
        if not 0 <= share <= 1:
            continue
        axes.axvline(x, color=GREY, linewidth=0.7, linestyle=":", zorder=1)
        name = axes.annotate(label, (x, 1), (0, 3), ("data", "axes fraction"), "offset points")
        name.set(horizontalalignment="center", verticalalignment="bottom")
        box = name.get_window_extent().padded(4)
        row = next((i for i, right in enumerate(reached) if right < box.x0), len(reached))
        reached[row : row + 1] = [box.x1]
        name.set_y(3 + row * 14)


def cobwebs(webs: Sequence[Cobweb], titles: Sequence[str | None]) -> Plot:
    """A square diagram for each map, three to a row."""
    columns = min(3, len(webs))
    rows = ceil(len(webs) / columns)
    with journal_style():
        figure = Plot(figsize=(3.2 * columns, 3.4 * rows))
        for i, (web, title) in enumerate(zip(webs, titles, strict=True), 1):
            axes = figure.add_subplot(rows, columns, i, xlim=(0, 1), ylim=(0, 1), aspect=1)
            axes.set(xlabel="$x$", ylabel=f"${web.name}$", xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
            axes.spines[:].set_visible(True)
            axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.7, linestyle="--")
            axes.plot(*zip(*web.path, strict=True), color="C1", linewidth=0.7, linestyle="-")
            axes.plot(web.curve.xs, web.curve.ys, color="C0", linestyle="-")
            places = [place for place, _ in web.limits]
            axes.plot(places, places, "o", color="C0", markersize=4, clip_on=False, zorder=3)
            _mark(axes, [(place, f"${name}$") for place, name in web.limits])
            axes.set_title(title or math_label(*web.title), fontsize=11, pad=22)
    return figure
