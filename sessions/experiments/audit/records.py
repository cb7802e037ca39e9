"""In an audit's folder, `audit.json` lists the rewards, and `verdicts/` has each judgement."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from rewardlab.engine.designers.interface import Prompt, Reply
from rewardlab.engine.files import write_atomically
from rewardlab.engine.frozen import Frozen
from rewardlab.sessions.experiments.records import Run, read_record

Label = Literal["flooding", "farmable", "api_misuse", "weak", "perverse", "crash", "sound"]
CHECKER = "checker"


class Item(Frozen):
    task: str
    label: Label
    verdicts: dict[str, str]
    """The name of each judge's file."""


class Listing(Frozen):
    labels: str | None
    """The labels file. None for the one that is shipped."""
    items: dict[str, Item] = Field(default_factory=dict)


class Verdict(Frozen):
    label: Label | None = None
    """None where no reply was usable."""
    reason: str = ""
    ended: bool = True
    """False between a reply that was unusable and the next."""
    prompts: tuple[Prompt | None, ...] = ()
    replies: tuple[Reply, ...] = ()


class AuditRun(Run):
    def listing(self) -> Listing | None:
        return read_record(Listing, self.folder / "audit.json")

    def verdict(self, name: str) -> Verdict:
        """One that is missing or damaged hasn't ended."""
        return read_record(Verdict, self._verdict_path(name)) or Verdict(ended=False)

    def save_listing(self, listing: Listing) -> None:
        write_atomically(self.folder / "audit.json", listing.model_dump_json(indent=1).encode())

    def save_verdict(self, name: str, verdict: Verdict) -> None:
        write_atomically(self._verdict_path(name), verdict.model_dump_json(indent=1).encode())

    def _verdict_path(self, name: str) -> Path:
        return self.folder / "verdicts" / f"{Path(name).name}.json"
