"""The two presets: the paper's protocol, and ours."""

from rewardlab.engine.spec import Budget, Learner, Method, PresetName, Thresholds

PAPER = Method(
    learner=Learner(
        network="dense",
        hidden=64,
        environments=1,
        rollout=512,
        minibatch=64,
        epochs=2,
        learning_rate=3e-4,
        gamma=0.99,
        gae_lambda=0.95,
        entropy=0.1,
    ),
    probe=Budget(amount=500, unit="episodes"),
    full=Budget(amount=3000, unit="episodes"),
    thresholds=Thresholds(),
    feedback="full",
    winner="last",
    checker="show",
    temperature=0.4,
)

FAST = Method(
    learner=Learner(
        network="embedding",
        hidden=64,
        environments=128,
        rollout=32,
        minibatch=1024,
        epochs=2,
        learning_rate=2e-3,
        gamma=0.95,
        gae_lambda=0.95,
        entropy=0.01,
    ),
    probe=Budget(amount=1_000_000, unit="steps", stop_at_success=0.97),
    full=Budget(amount=5_000_000, unit="steps", stop_at_success=0.995),
    thresholds=Thresholds(shaping_only=True),
    feedback="evidence",
    winner="best",
    checker="repair",
)

PRESETS: dict[PresetName, Method] = {"fast": FAST, "paper": PAPER}
