import math


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Pay for each gain in the car's energy, and charge for each loss."""
    position, velocity = float(obs[0]), float(obs[1])
    energy = 0.0025 * math.sin(3 * position) / 3 + velocity**2 / 2
    gain = energy - state.get("energy", energy)
    state["energy"] = energy
    return reward + 30_000 * gain, state
