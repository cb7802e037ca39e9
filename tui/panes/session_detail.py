"""What the home screen tells of the highlighted session. It all comes from the summary."""

from typing import Any

from textual.content import Content

from rewardlab.sessions.wording import designer, score, training_rows
from rewardlab.tui.drawing.facts import fact_rows
from rewardlab.tui.drawing.source import listing, numbered
from rewardlab.tui.drawing.text import BLANK, counted, dotted, heading, styled, wrapped
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.panes.session_list import started_at, status_of
from rewardlab.tui.roster import Entry
from rewardlab.tui.theme import BAD, MUTED

ROOMY_HEIGHT = 8
MOST_SHOWN_CHARS = 6_000
"""Of a text that may be far longer: moving the cursor must stay quick."""


class SessionDetail(Pane[Entry | None], can_focus=True):
    def show(self, view: Entry | None) -> None:
        if view != self.view:
            super().show(view)
            self.scroll_home(animate=False)

    def titles(self) -> tuple[Content, Content]:
        return styled("Details"), BLANK

    def draw(self, width: int, height: int) -> list[Content]:
        if not (entry := self.view):
            return []
        if entry.problem:
            return wrapped(entry.problem[:MOST_SHOWN_CHARS], width, BAD)
        summary = entry.summary
        cause = summary.get("cause", "")[:MOST_SHOWN_CHARS]
        goal = entry.goal[:MOST_SHOWN_CHARS]
        if height < ROOMY_HEIGHT:
            rows = [
                dotted(styled(summary["task_name"], "bold"), summary["model"], entry.session.id),
                dotted(started_at(entry, "%b %d %H:%M"), *_spending(summary)),
                styled(cause, BAD) if cause else styled(goal),
            ]
            return [row.truncate(width, ellipsis=True) for row in rows]
        rows = [
            *wrapped(entry.name or summary["task_name"], width, "bold"),
            dotted(status_of(entry), started_at(entry, "%d %b %Y, %H:%M")),
            *(wrapped(cause, width, BAD) if cause else []),
            BLANK,
            *fact_rows(_facts(summary, goal), width),
        ]
        if source := summary.get("reward_source", "")[:MOST_SHOWN_CHARS]:
            rows += [BLANK, heading(f"Chosen reward, r{summary.get('chosen_revision')}", width)]
            rows += [row for block in listing(numbered(source), width, {}) for row in block]
            if source != summary["reward_source"]:
                rows.append(styled("Open the session for the rest.", MUTED))
        return rows


def _facts(summary: dict[str, Any], goal: str) -> dict[str, str]:
    control = "control_return" in summary and score(
        summary.get("control_success_rate"), summary["control_return"]
    )
    return {
        "Session": summary["session"],
        "Forked from": summary.get("forked_from", ""),
        "Task": summary["task"],
        "Goal": goal,
        "Designer": designer(summary["model"]),
        "Method": "{strategy}, {preset} preset, seed {seed}".format_map(summary),
        "Spent": ", ".join(_spending(summary)),
        "Caps hit": ", ".join(summary.get("caps_reached", ())),
        **dict(training_rows(summary)[:1] if "mean_return" in summary else []),
        "Control": control or "",
        "Faults": f"{summary['faults']} in the chosen reward" if summary.get("faults") else "",
    }


def _spending(summary: dict[str, Any]) -> list[str]:
    nouns = {
        "revisions": "revision",
        "model_calls": "call",
        "tokens": "token",
        "training_steps": "step",
    }
    return [counted(summary[name], noun) for name, noun in nouns.items() if summary[name]]
