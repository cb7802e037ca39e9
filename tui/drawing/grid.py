"""A MiniGrid world as rows: large tiles where they fit, else two characters to a cell.

Each thing has a glyph and the initial of its colour, so nothing is told by colour alone.
"""

from collections.abc import Iterable, Set
from dataclasses import dataclass

from textual.content import Content

from rewardlab.engine.diagnosis.trace import Grid, Scene
from rewardlab.engine.tasks.minigrid import cells as c
from rewardlab.tui.drawing.text import styled
from rewardlab.tui.theme import CURRENT, FAINT, MUTED

LARGE, SMALL = (6, 3), (2, 1)
# The task's own colours, whatever the theme. They read on both light and dark paper.
_INKS = ("#ec5a5f", "#35ad72", "#4a92ff", "#a873ec", "#d6a100", "#8b93a1")
_INITIALS = "rgbpye"
_LAVA = "#f0742a"
_AGENT = "bold $foreground"
_ARROWS = "▶▼◀▲"
# `??` is the place for what the agent carries.
_LARGE_ARROWS = (
    ("   █▄ ", "██████", "?? █▀ "),
    ("  ██??", "▄▄██▄▄", " ▀██▀ "),
    (" ▄█   ", "██████", " ▀█ ??"),
    (" ▄██▄ ", "▀▀██▀▀", "  ██??"),
)


@dataclass(frozen=True)
class Look:
    name: str
    small: str
    """`?` stands for the colour's initial."""
    large: tuple[str, str, str]
    style: str
    """`{}` stands for the colour."""


_EMPTY = Look("", "· ", ("      ", "  ·   ", "      "), FAINT)
_VISITED = Look("visited", "• ", ("      ", "  •   ", "      "), CURRENT)
_THINGS = {
    c.WALL: Look("", "██", ("██████",) * 3, "$foreground 2% on $foreground 18%"),
    c.KEY: Look("key", "K?", ("▗▄▖   ", "▐▄▛▀▛▌", "  K?  "), "bold {}"),
    c.BALL: Look("ball", "●?", (" ▄██▄ ", " ▀██▀ ", "  ●?  "), "bold {}"),
    c.BOX: Look("box", "■?", ("┏━━━━┓", "┃ ■? ┃", "┗━━━━┛"), "bold {}"),
    c.GOAL: Look("goal", "★ ", ("      ", "  ★   ", "      "), "bold {} on {} 35%"),
    c.LAVA: Look("lava", "≈≈", ("≈ ≈ ≈ ", " ≈ ≈ ≈", "≈ ≈ ≈ "), f"{_LAVA} on {_LAVA} 30%"),
}
_DOORS = {
    c.OPEN: Look("open", "/?", ("╭    ╮", "  /?  ", "╰    ╯"), "bold {}"),
    c.CLOSED: Look("closed", "D?", ("╭────╮", "│ D? │", "╰────╯"), "bold {} on {} 20%"),
    c.LOCKED: Look("locked", "L?", ("╔════╗", "║ L? ║", "╚════╝"), "bold #12151c on {}"),
}


def fits(grid: Grid, tile: tuple[int, int], width: int, height: int) -> bool:
    return grid.width * tile[0] <= width and grid.height * tile[1] <= height


def grid_rows(
    grid: Grid, scene: Scene, visited: Set[tuple[int, int]], width: int, height: int
) -> list[Content]:
    """Centred. A world that is too big is cropped around the agent."""
    large = fits(grid, LARGE, width, height)
    across, down = LARGE if large else SMALL
    columns = _window(scene.x, grid.width, width // across)
    rows = []
    for y in _window(scene.y, grid.height, height // down):
        tiles = [
            _agent(scene, large)
            if (x, y) == (scene.x, scene.y)
            else _tile(grid.cells[x * grid.height + y], large, (x, y) in visited)
            for x in columns
        ]
        rows += [Content.assemble(*pieces) for pieces in zip(*tiles, strict=True)]
    return [row.pad_left((width - len(columns) * across) // 2) for row in rows]


def legend(grids: Iterable[Grid]) -> list[Content]:
    """The agent, and each kind of thing that the episode holds."""
    cells = sorted({cell for grid in grids for cell in grid.cells}, key=lambda x: x & c.TYPE_BITS)
    examples = {_look(cell).name: cell for cell in cells if _look(cell).name}
    entries = [(styled(_ARROWS[0], _AGENT), "agent")]
    entries += [(_tile(cell, False)[0], name) for name, cell in examples.items()]
    return [glyph + styled(f" {name}", MUTED) for glyph, name in entries]


def colour_key(grids: Iterable[Grid]) -> list[Content]:
    used = {_colour(cell) for grid in grids for cell in grid.cells if "?" in _look(cell).small}
    return [
        styled(_INITIALS[colour], f"bold {_INKS[colour]}") + styled(f" {c.COLOURS[colour]}", MUTED)
        for colour in sorted(used)
    ]


def _window(centre: int, size: int, room: int) -> range:
    start = max(0, min(centre - room // 2, size - room))
    return range(start, min(size, start + room))


def _look(cell: int) -> Look:
    kind = cell & c.TYPE_BITS
    if kind == c.DOOR:
        return _DOORS.get((cell & c.STATE_BITS) >> c.STATE_SHIFT, _EMPTY)
    return _THINGS.get(kind, _EMPTY)


def _colour(cell: int) -> int:
    return ((cell & c.OBJECT_BITS) >> c.COLOUR_SHIFT) % len(c.COLOURS)


def _tile(cell: int, large: bool, visited: bool = False) -> list[Content]:
    look, colour = _look(cell), _colour(cell)
    if look is _EMPTY and visited:
        look = _VISITED
    style = look.style.replace("{}", _INKS[colour])
    rows = look.large if large else (look.small,)
    return [Content.styled(row.replace("?", _INITIALS[colour]), style) for row in rows]


def _agent(scene: Scene, large: bool) -> list[Content]:
    """With the glyph of what it carries."""
    held = _tile(scene.carried, False)[0] if scene.carried else Content("  ")
    if not large:
        return [Content.styled(_ARROWS[scene.direction], _AGENT) + held[:1]]
    return [
        held.join(Content.styled(part, _AGENT) for part in row.split("??"))
        for row in _LARGE_ARROWS[scene.direction]
    ]
