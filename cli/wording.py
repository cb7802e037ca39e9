"""Phrases that progress and results share."""

from rewardlab.engine.diagnosis.report import Finding
from rewardlab.engine.outcomes import Training
from rewardlab.sessions.state import Run


def percent(rate: float | None) -> str:
    return "n/a" if rate is None else f"{rate:.1%}"


def run_name(run: Run) -> str:
    kind = "full training" if run.purpose == "full" else run.purpose
    return "unshaped control" if run.revision is None else f"r{run.revision} {kind}"


def run_outcome(training: Training) -> str:
    if training.failure or not training.last:
        return f"failed: {training.failure}"
    last = training.last
    parts = [
        f"success {percent(last.success_rate)} after {last.steps:,} steps ({last.seconds:.1f} s)"
    ]
    if training.ended == "stopped":
        parts.append("stopped early")
    parts += [f"{each.name} fired" for each in training.triggers if each.state == "fired"]
    return ", ".join(parts)


def finding_line(finding: Finding, trained: bool) -> str:
    when = " after training" if trained else ""
    place = f", line {finding.lines[0]}" if finding.lines else ""
    witness = f" ({finding.witness})" if finding.witness else ""
    return f"{finding.severity}{when} [{finding.kind}]{place}: {finding.message}{witness}"
