"""Everything that a report says, as data."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

from rewardlab.sessions.experiments.audit.tables import audit_tables
from rewardlab.sessions.experiments.reporting import variance
from rewardlab.sessions.experiments.reporting.comparisons import Comparison, compare
from rewardlab.sessions.experiments.reporting.published import Source, cited
from rewardlab.sessions.experiments.reporting.study import Entry, Group, Study
from rewardlab.sessions.experiments.reporting.summaries import (
    Normalised,
    Summary,
    episodes_to_threshold,
    normalise,
    summarise,
)


@dataclass(frozen=True)
class Audit:
    caption: str
    headings: list[str]
    rows: list[list[str]]


@dataclass(frozen=True, repr=False)
class Report:
    study: Study
    published: dict[str, Source]
    summaries: list[Summary]
    comparisons: list[Comparison]
    crossed: list[variance.Crossed]
    anchored: list[variance.Anchored]
    normalised: list[Normalised]
    audits: list[Audit]

    @property
    def title(self) -> str:
        return " + ".join(dict.fromkeys(m.suite.title or m.name for _, m in self.study.runs))

    @property
    def counts(self) -> dict[str, int]:
        """Of all cells, searches too."""
        seen = Counter(e.status for group in self.study.groups.values() for e in group.entries)
        return {status: seen[status] for status in ("finished", "failed", "pending")}

    @property
    def cells(self) -> list[dict[str, Any]]:
        return [_row(group, e) for group in self.study.groups.values() for e in group.entries]

    def as_data(self) -> dict[str, Any]:
        """For JSON."""
        study = self.study
        lists = ("summaries", "comparisons", "crossed", "anchored", "normalised", "audits")
        about = {"source", "designer", "protocol", "note"}
        return {
            "title": self.title,
            "runs": [
                {"folder": str(run.folder.absolute()), "suite": m.name, "version": m.version}
                for run, m in study.runs
            ],
            "preset": study.preset,
            "models": list(study.models),
            "set": study.runs[0][1].set,
            "provenance": study.provenance,
            **self.counts,
            "published": {key: s.model_dump(include=about) for key, s in self.published.items()},
            **{name: [asdict(each) for each in getattr(self, name)] for name in lists},
            "cells": self.cells,
        }


def analyse(study: Study) -> Report:
    return Report(
        study,
        cited(study),
        summarise(study),
        compare(study),
        variance.crossed(study),
        variance.anchored(study),
        normalise(study),
        _audits(study),
    )


def _audits(study: Study) -> list[Audit]:
    runs = [run for run, manifest in study.runs if manifest.suite.labels]
    return [Audit(*table) for run in runs for table in audit_tables(run)]


def _row(group: Group, entry: Entry) -> dict[str, Any]:
    result = entry.result
    scored = result if entry.score is not None else None
    trained = scored.trained if scored else None
    spent = ("probes", "steps", "seconds", "model_calls", "tokens")
    figures = ("success_rate", "any_step_success_rate", "mean_return")
    figures_of_training = ("train_success_rate", "train_return", "episodes")
    return {
        **entry.cell.model_dump(exclude={"cause"}),
        "designer": group.designer,
        "status": entry.status,
        "cause": entry.cause,
        "score": entry.score,
        **{name: getattr(trained, name, None) for name in (*figures, *figures_of_training)},
        "episodes_to_80": episodes_to_threshold(scored) if scored and scored.has_success else None,
        **{name: getattr(result, name, None) for name in spent},
    }
