from itertools import product

import pytest
from rich.console import Console
from rich.text import Text

from rewardlab.tui.drawing.chart import AXIS_WIDTH, Series, bounds, chart
from rewardlab.tui.drawing.reply import explanation
from rewardlab.tui.drawing.source import listing, numbered
from rewardlab.tui.drawing.text import short
from rewardlab.tui.thrift import condensed


def test_a_diagonal_runs_from_corner_to_corner():
    line = Series("r0", "", [(0, 0.0), (10, 1.0)])
    rows = chart([line], AXIS_WIDTH + 2, 1, 10, (0.0, 1.0))
    assert rows[0].plain[AXIS_WIDTH:] == "⡠⠊"


@pytest.mark.parametrize(
    ("values", "limits"),
    [
        ([], (0, 1)),
        ([0.003], (0, 1)),
        ([-0.001, 8], (0, 8)),
        ([0.3, 57.4], (0, 60)),
        ([-3.5, 1.2], (-4, 1.5)),
    ],
)
def test_bounds_are_round_and_hold_zero(values, limits):
    assert bounds([Series("r0", "", list(enumerate(values)))], least=1) == pytest.approx(limits)


def test_short_numbers():
    numbers = (0, 0.934, -57.44, 999_700, 412_345, 1e38)
    assert [short(n) for n in numbers] == ["0", "0.93", "-57.4", "1M", "412k", "1e+38"]


def test_lines_are_numbered_as_python_counts_them():
    lines = numbered('\nx = """a\u2028b\n"""\ny = 1\n')
    assert (lines[-1].number, lines[-1].code.plain) == (4, "y = 1")


def test_a_long_line_is_folded_with_nothing_lost():
    code = "    total = " + " + ".join(f"term_{number}" for number in range(20))
    (rows,) = listing(numbered(code), 40, {})
    assert max(row.cell_length for row in rows) <= 40
    assert " ".join(row.plain[5:] for row in rows).split() == code.split()


@pytest.mark.parametrize(
    "reply",
    [
        "Why.\n```python\nx = 1\n```\n\nSo.",
        "<think>hm</think>Why.\n```\nold = 0\n```\nSo.\n```\nx = 1\n```",
        "Why.\n\nx = 1\n\nSo.",
    ],
)
def test_the_explanation_leaves_out_code_and_reasoning(reply):
    assert explanation(reply, "x = 1\n") == "Why.\nSo."


def test_condensed_output_looks_the_same():
    paper = "48;2;1;2;3"
    styles = [f"38;5;9;{paper}", paper, f"1;38;2;4;5;6;{paper}", f"4;38;5;9;{paper}", "48;5;7", "7"]
    pairs = [*product(styles, repeat=2)]
    sent = "".join(f"\x1b[{a}mx\x1b[0m\x1b[{b}my\x1b[0m" for a, b in pairs) + "z"

    def looks(output):
        text = Text.from_ansi(output)
        styles = (text.get_style_at_offset(Console(), at) for at in range(len(text)))
        return [(s.color, s.bgcolor, bool(s.bold), s.underline, s.reverse) for s in styles]

    assert looks(condensed(sent)) == looks(sent)
    assert len(condensed(sent)) < len(sent)
