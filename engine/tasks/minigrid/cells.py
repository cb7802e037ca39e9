"""How a MiniGrid world is stored: one row of integers, so that it copies and compares at once.

A row is a header, then the cells column by column. A cell packs its type, colour and door state
(minigrid's own numbers), whether picking it up solves the task, and what a box holds.
"""

TYPES = ("unseen", "empty", "wall", "floor", "door", "key", "ball", "box", "goal", "lava")
UNSEEN, EMPTY, WALL, FLOOR, DOOR, KEY, BALL, BOX, GOAL, LAVA = range(len(TYPES))
PORTABLE = (KEY, BALL, BOX)
COLOURS = ("red", "green", "blue", "purple", "yellow", "grey")
OPEN, CLOSED, LOCKED = range(3)
ACTIONS = ("turn left", "turn right", "forward", "pick up", "drop", "toggle", "done")
LEFT, RIGHT, FORWARD, PICK_UP, DROP, TOGGLE, DONE = range(len(ACTIONS))

X, Y, DIRECTION, CARRIED, STEPS, MAX_STEPS, WIDTH, HEIGHT, HEADER = range(9)

TYPE_BITS = 0b1111
COLOUR_SHIFT = 4
OBJECT_BITS = 0b111_1111  # Type and colour.
STATE_SHIFT = 7
STATE_BITS = 0b11 << STATE_SHIFT
TARGET = 1 << 9
CONTENTS_SHIFT = 10
GREY_WALL = WALL | COLOURS.index("grey") << COLOUR_SHIFT

# The policy sees the flattened 7×7×3 image, then the direction.
VIEW = 7
IMAGE_SIZE = VIEW * VIEW * 3
FEATURE_SIZE = IMAGE_SIZE + 1

EVENTS = (
    "",
    "picked up {colour} {type}",
    "dropped {colour} {type}",
    "opened door ({colour})",
    "opened door ({colour}, unlocked)",
    "closed door ({colour})",
    "opened box ({colour})",
    "stepped in lava",
    "reached goal",
)
NOTHING, PICKED_UP, DROPPED, OPENED, UNLOCKED, SHUT, UNBOXED, BURNED, ARRIVED = range(len(EVENTS))
EVENT_SHIFT = 7  # An event's code is its kind, above the object that it happened to.


def _spell(template: str) -> list[str]:
    """The text for each possible object, indexed by its bits."""
    texts = [""] * (OBJECT_BITS + 1)
    for kind, type_name in enumerate(TYPES):
        for colour, colour_name in enumerate(COLOURS):
            text = template.format(colour=colour_name, type=type_name)
            texts[kind | colour << COLOUR_SHIFT] = text
    return texts


EVENT_TEXT = [text for template in EVENTS for text in _spell(template)]
CARRYING_TEXT = ["nothing", *_spell("{colour} {type}")[1:]]
