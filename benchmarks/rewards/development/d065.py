from dataclasses import dataclass, field

RELEASE_RATE = 0.25
CREDITS = {
    "picked up": 0.2,
    "opened door": 0.3,
}


@dataclass
class Account:
    """Smooths spiky bonuses so that the value function is easier to fit."""

    balance: float = 0.0
    claimed: set = field(default_factory=set)

    def deposit(self, event: str) -> None:
        for phrase, amount in CREDITS.items():
            if event.startswith(phrase) and phrase not in self.claimed:
                self.claimed.add(phrase)
                self.balance += amount

    def release(self, fraction: float) -> float:
        amount = self.balance * fraction
        self.balance -= amount
        return amount


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    account = state.get("account")
    if not isinstance(account, Account):
        account = Account()
        state["account"] = account

    event = info.get("event_text")
    if event:
        account.deposit(str(event))

    # Pay out part of the balance on every step
    fraction = 1.0 if terminated else RELEASE_RATE
    payout = account.release(fraction)

    shaped = float(reward) + payout
    return shaped, state, {"task": float(reward), "payout": payout}
