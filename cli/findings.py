"""A check's result on stdout. It is apart from the others so that a check loads no session code."""

import json

from rich.console import Console

from rewardlab.cli.printing import relay, say
from rewardlab.sessions.findings import report_text
from rewardlab.sessions.results import CheckResult


def print_check(result: CheckResult, as_json: bool) -> None:
    relay(result.report.printed)
    if as_json:
        say(json.dumps(result.report.model_dump(mode="json")))
    else:
        Console(soft_wrap=True).print(report_text(result.report, result.name, result.source))
