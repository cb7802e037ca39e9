"""One small chart as inline SVG, in colours that the page's theme supplies."""

import io
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

from matplotlib import rcParams, style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Each stands in for a CSS variable of the page, since matplotlib takes only real colours.
INK, MUTED, GRID = "#010101", "#010102", "#020202"
SERIES = [f"#0303{number:02x}" for number in range(8)]
_VARIABLES = {INK: "ink", MUTED: "muted", GRID: "rule"}
_VARIABLES |= {each: f"c{n}" for n, each in enumerate(SERIES)}
DASHES = [(), (5, 1.5), (1.2, 1.2), (5, 1.2, 1.2, 1.2), (2.5, 2.5)]
WIDTH = 4.0

_STYLE = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 10,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), MUTED),
    **dict.fromkeys(("axes.edgecolor", "grid.color"), GRID),
    **dict.fromkeys(("axes.spines.top", "axes.spines.right", "axes.spines.left"), False),
    **dict.fromkeys(("xtick.major.size", "ytick.major.size"), 0),
    "ytick.major.pad": 6,
    "axes.axisbelow": True,
}


@contextmanager
def open_easel() -> Iterator["Easel"]:
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # The browser supplies the font.
        yield Easel()


class Easel:
    """Draws the charts of one page, whose ids must all differ."""

    def __init__(self) -> None:
        self._numbers = count()
        self._figure = Figure()
        self._axes = self._figure.add_axes((0, 0, 1, 1))

    def _wipe(self) -> None:
        """New axes, or `clear`, would build every tick again, which is slow."""
        axes = self._axes
        for drawn in (*axes.lines, *axes.collections, *axes.patches, *axes.texts):
            drawn.remove()
        axes.relim()
        axes.set(xscale="linear", yscale="linear", xlim=(0, 1), ylim=(0, 1), autoscale_on=True)
        axes.grid(visible=False)

    def svg(self, draw: Callable[[Axes], None], height: float = 2.5, left: float = 0.6) -> str:
        """Margins are in inches, and fixed: working them out would double the time."""
        right, bottom, top = 0.25, 0.45, 0.1
        width, tall = 1 - (left + right) / WIDTH, 1 - (bottom + top) / height
        self._wipe()
        self._figure.set_size_inches(WIDTH, height)
        self._axes.set_position((left / WIDTH, bottom / height, width, tall))
        draw(self._axes)
        rcParams["svg.hashsalt"], out = str(next(self._numbers)), io.StringIO()
        self._figure.savefig(out, format="svg", transparent=True, metadata={"Date": None})
        text = out.getvalue()
        text = re.sub(r"<metadata>.*?</metadata>", "", text[text.index("<svg") :], flags=re.S)
        text = re.sub(r'<g id="[^"]*"', "<g", text)
        for colour, name in _VARIABLES.items():
            text = text.replace(f": {colour}", f": var(--{name})")
        return re.sub(r"\s*\n\s*", " ", text)
