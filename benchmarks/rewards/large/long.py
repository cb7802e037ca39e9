"""Model-written. A long, sound reward for DoorKey, which maps what the agent has seen.

The task has three stages: fetch the key, unlock the door, reach the goal. Each pays once when it
is done, and a little for every step closer to its target than the agent has been before.
"""

from collections import deque

UNSEEN, EMPTY, WALL, FLOOR, DOOR, KEY, BALL, BOX, GOAL, LAVA = range(10)
OPEN, CLOSED, LOCKED = range(3)
LEFT, RIGHT, FORWARD, PICK_UP, DROP, TOGGLE, DONE = range(7)

VIEW = 7
AGENT_COLUMN = 3
AGENT_ROW = 6
HEADINGS = ((1, 0), (0, 1), (-1, 0), (0, -1))

KEY_BONUS = 0.15
DOOR_BONUS = 0.2
CROSSING_BONUS = 0.05
SIGHTING_BONUS = 0.02
FACING_BONUS = 0.02
APPROACH_BONUS = 0.004
NEW_CELL_BONUS = 0.001
REVEAL_BONUS = 0.0002

DROP_COST = 0.02
CLOSING_COST = 0.01
BACKTRACKING_COST = 0.005
BUMP_COST = 0.0005
IDLE_COST = 0.0002
SPIN_COST = 0.0005

EXPLORATION_BUDGET = 0.08
APPROACH_BUDGET = 0.15
COST_BUDGET = 0.1
SPIN_LENGTH = 6


def start_episode(state, info):
    state["map"] = {}
    state["places"] = {}
    state["visited"] = {info["agent_pos"]}
    state["done"] = set()
    state["closest"] = {}
    state["distances"] = {}
    state["recent"] = deque(maxlen=SPIN_LENGTH)
    state["last_position"] = None
    state["spent"] = {"exploration": 0.0, "approach": 0.0, "costs": 0.0}


def first_time(state, name):
    if name in state["done"]:
        return False
    state["done"].add(name)
    return True


def within_budget(state, account, amount, budget):
    """As much of the amount as the account has left."""
    left = max(0.0, budget - state["spent"][account])
    granted = min(amount, left)
    state["spent"][account] += granted
    return granted


def to_world(position, direction, column, row):
    """The grid cell that a cell of the view shows."""
    ahead_x, ahead_y = HEADINGS[direction]
    right_x, right_y = HEADINGS[(direction + 1) % 4]
    ahead = AGENT_ROW - row
    across = column - AGENT_COLUMN
    x = position[0] + ahead * ahead_x + across * right_x
    y = position[1] + ahead * ahead_y + across * right_y
    return x, y


def update_map(state, obs, info):
    """Remember what is in view. Returns how many cells were new."""
    known = state["map"]
    revealed = 0
    for column in range(VIEW):
        for row in range(VIEW):
            if column == AGENT_COLUMN and row == AGENT_ROW:
                continue  # It shows what is carried, not the floor.
            kind = int(obs[column, row, 0])
            if kind == UNSEEN:
                continue
            cell = to_world(info["agent_pos"], info["agent_dir"], column, row)
            if cell not in known:
                revealed += 1
            if known.get(cell) != kind:
                known[cell] = kind
                state["distances"].clear()
            if kind == KEY:
                state["places"]["key"] = cell
            elif kind == DOOR:
                state["places"]["door"] = cell
            elif kind == GOAL:
                state["places"]["goal"] = cell
    if info["agent_pos"] not in known:
        known[info["agent_pos"]] = EMPTY
        state["distances"].clear()
    return revealed


def is_walkable(kind):
    return kind in (EMPTY, FLOOR, DOOR, GOAL)


def neighbours(cell):
    x, y = cell
    return [(x + dx, y + dy) for dx, dy in HEADINGS]


def flood(known, target):
    """Steps from each known cell to the target."""
    distances = {target: 0}
    queue = deque([target])
    while queue:
        cell = queue.popleft()
        for other in neighbours(cell):
            if other in distances:
                continue
            if not is_walkable(known.get(other, UNSEEN)):
                continue
            distances[other] = distances[cell] + 1
            queue.append(other)
    return distances


def distance_to(state, name, position):
    """None until the target has been seen, and a way to it too."""
    target = state["places"].get(name)
    if target is None:
        return None
    if target not in state["distances"]:
        state["distances"][target] = flood(state["map"], target)
    return state["distances"][target].get(position)


def current_target(state, info):
    if "unlocked" in state["done"]:
        return "goal"
    if "key" in info["carrying"]:
        return "door"
    return "key"


def milestone_pay(state, info):
    event = info["event_text"]
    pay = 0.0
    if event.startswith("picked up") and "key" in event:
        if first_time(state, "picked up"):
            pay += KEY_BONUS
    if event.startswith("opened door") and "unlocked" in event:
        if first_time(state, "unlocked"):
            pay += DOOR_BONUS
    door = state["places"].get("door")
    if door is not None and info["agent_pos"][0] > door[0]:
        if first_time(state, "crossed"):
            pay += CROSSING_BONUS
    return pay


def sighting_pay(state):
    pay = 0.0
    for name in state["places"]:
        if first_time(state, ("saw", name)):
            pay += SIGHTING_BONUS
    return pay


def facing_pay(state, obs, target):
    ahead = int(obs[AGENT_COLUMN, AGENT_ROW - 1, 0])
    door_state = int(obs[AGENT_COLUMN, AGENT_ROW - 1, 2])
    if target == "key" and ahead == KEY:
        if first_time(state, "faced key"):
            return FACING_BONUS
    if target == "door" and ahead == DOOR and door_state == LOCKED:
        if first_time(state, "faced door"):
            return FACING_BONUS
    return 0.0


def approach_pay(state, info, target):
    """Only a new record pays, so pacing earns nothing."""
    distance = distance_to(state, target, info["agent_pos"])
    if distance is None:
        return 0.0
    record = state["closest"].get(target)
    if record is None:
        state["closest"][target] = distance
        return 0.0
    if distance >= record:
        return 0.0
    state["closest"][target] = distance
    wanted = APPROACH_BONUS * (record - distance)
    return within_budget(state, "approach", wanted, APPROACH_BUDGET)


def exploration_pay(state, info, revealed):
    wanted = REVEAL_BONUS * revealed
    if info["agent_pos"] not in state["visited"]:
        state["visited"].add(info["agent_pos"])
        wanted += NEW_CELL_BONUS
    return within_budget(state, "exploration", wanted, EXPLORATION_BUDGET)


def count_rooms_seen(state):
    """The door stands in the wall that parts the two rooms."""
    door = state["places"].get("door")
    if door is None:
        return 1
    for (x, _), kind in state["map"].items():
        if x > door[0] and is_walkable(kind):
            return 2
    return 1


def second_room_pay(state):
    if "unlocked" not in state["done"] or "second room" in state["done"]:
        return 0.0
    if count_rooms_seen(state) < 2:
        return 0.0
    state["done"].add("second room")
    return SIGHTING_BONUS


def backtracking_cost(state, info):
    """For walking back into the first room, where nothing is left to do."""
    door = state["places"].get("door")
    previous = state["last_position"]
    if door is None or previous is None:
        return 0.0
    if "crossed" in state["done"] and info["agent_pos"][0] < door[0] <= previous[0]:
        return BACKTRACKING_COST
    return 0.0


def undoing_cost(state, info):
    event = info["event_text"]
    cost = 0.0
    if event.startswith("dropped") and "unlocked" not in state["done"]:
        cost += DROP_COST
    if event.startswith("closed door"):
        cost += CLOSING_COST
    return cost


def wasted_step_cost(state, action, info):
    if action == FORWARD and info["agent_pos"] == state["last_position"]:
        return BUMP_COST
    if action in (PICK_UP, DROP, TOGGLE, DONE) and not info["event_text"]:
        return IDLE_COST
    return 0.0


def spinning_cost(state, action):
    recent = state["recent"]
    recent.append(action)
    if len(recent) < SPIN_LENGTH:
        return 0.0
    if all(each in (LEFT, RIGHT) for each in recent):
        return SPIN_COST
    return 0.0


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if not state:
        start_episode(state, info)

    revealed = update_map(state, obs, info)
    target = current_target(state, info)

    milestones = milestone_pay(state, info)
    sightings = sighting_pay(state) + second_room_pay(state)
    facing = facing_pay(state, obs, target)
    approach = approach_pay(state, info, target)
    exploration = exploration_pay(state, info, revealed)

    # Capped, so that a clumsy solution still beats doing nothing.
    wanted = undoing_cost(state, info)
    wanted += backtracking_cost(state, info)
    wanted += wasted_step_cost(state, action, info)
    wanted += spinning_cost(state, action)
    costs = within_budget(state, "costs", wanted, COST_BUDGET)

    state["last_position"] = info["agent_pos"]

    total = reward + milestones + sightings + facing + approach + exploration - costs
    components = {
        "task": reward,
        "milestones": milestones,
        "sightings": sightings,
        "facing": facing,
        "approach": approach,
        "exploration": exploration,
        "costs": -costs,
    }
    return total, state, components
