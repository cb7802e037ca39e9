"""The session log, the runner that writes it, the readers that follow it, and the Python API."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rewardlab.sessions.api import (
        bench,
        bench_costs,
        check,
        export,
        report,
        run,
        save_pool,
        train,
    )

__all__ = ["bench", "bench_costs", "check", "export", "report", "run", "save_pool", "train"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, since every import of a module in this folder passes through here.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from rewardlab.sessions import api

    return getattr(api, name)
