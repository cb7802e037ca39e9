"""Supervises a session: keeps its runner going, and turns keys into commands for it."""

import asyncio
from typing import ClassVar

from textual import work
from textual.binding import Binding
from textual.message import Message

from rewardlab.engine import events as ev
from rewardlab.engine.errors import RewardlabError
from rewardlab.sessions import control
from rewardlab.sessions.inbox import Dismiss, StopRun, StopSession, SwitchAuto
from rewardlab.sessions.store import Session
from rewardlab.sessions.trust import is_trusted
from rewardlab.tui.feeds import LiveFeed
from rewardlab.tui.screens.dialogs import Choice
from rewardlab.tui.screens.reviewing import DECIDING, ReviewingScreen
from rewardlab.tui.screens.session import LOOKING
from rewardlab.tui.seeds import more_seeds, seeds_in_hand


class LiveScreen(ReviewingScreen):
    BINDINGS: ClassVar = [
        Binding("R,ctrl+r", "resume", "resume", tooltip="Resume the session"),
        *DECIDING,
        Binding("x", "dismiss_finding", show=False, tooltip="Dismiss the finding, or restore it"),
        Binding("s", "stop_run", "stop early", tooltip="Stop the training run, keeping its result"),
        Binding("A", "switch_auto", "auto", tooltip="Switch auto mode, which accepts for you"),
        Binding("m", "more_seeds", "more seeds", tooltip="Probe the revision on more seeds"),
        *LOOKING,
    ]

    class ReviewWaits(Message):
        pass

    def __init__(self, session: Session) -> None:
        self._live = LiveFeed(session)
        self._presence = session.watch()
        self._trouble = ""
        try:
            if control.revive(session, self._live.state):
                self._live.expect_runner()
        except (RewardlabError, OSError) as error:
            self._trouble = str(error)
        super().__init__(session, self._live)
        self.inspection.allowed = is_trusted(session.id, self.feed.state.spec)
        self._was_going = self.view.going
        self._stopping = self._starting = False
        self._asked_for_seeds = False
        """And the runner hasn't recorded it yet."""

    def on_mount(self) -> None:
        if self._trouble:
            self.call_after_refresh(self._refuse, "Can't resume it", self._trouble)

    async def on_unmount(self) -> None:
        if self._presence:
            self._presence.close()

    def hear(self, record: ev.Record) -> None:
        match record:
            case ev.ReviewOpened() if [record.revision] == self.feed.state.open_reviews[:1]:
                self.post_message(self.ReviewWaits())
            case ev.CapReached():
                self.warn(f"The cap of {record.cap} is reached.")
            case ev.SteerRejected() if record.steer.source is None:  # An editor shows the others.
                self.warn(f"{record.steer.name} is unchanged: {record.failure}.")
            case ev.SeedsRequested():
                self._asked_for_seeds = False
            case ev.SessionResumed():  # Perhaps from a shell, with --trust.
                self.inspection.allowed |= is_trusted(self.session.id, self.feed.state.spec)

    def redraw(self) -> None:
        key = "ctrl+r" if self.editor else "R"
        self.status_line.remedy = f"{key} resumes it" if self._can_resume else ""
        self._asked_for_seeds &= self.feed.alive or self._starting
        super().redraw()
        halted, self._was_going = self._was_going and not self.view.going, self.view.going
        if self._stopping and not self.view.going and self.is_active:
            self._stopping = False
            self.dismiss()
        elif halted and not self._stopping and self.view.status != "finished" and not self.damage:
            what = f"The session {'was ' * (self.view.status == 'interrupted')}{self.view.status}."
            self.warn(f"{what if self.feed.state.ended else 'The runner died.'} {key} resumes it.")

    def notes(self) -> list[str]:
        if self._stopping:
            return ["Stopping…"]
        return ["Asking for seeds…"] if self._asked_for_seeds else super().notes()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if self.editor and action != "resume" and (action != "next_pane" or self.zoomed):
            return False
        view = self.view
        busy_with_seeds = self._asked_for_seeds or bool(seeds_in_hand(view, view.selected))
        offered = {
            "resume": self._can_resume,
            "dismiss_finding": view.going and view.finding is not None,
            "stop_run": self._can_stop_run,
            "switch_auto": view.going,
            "more_seeds": view.comparable and not busy_with_seeds and not self.damage,
        }
        return offered[action] if action in offered else super().check_action(action, parameters)

    def finding_keys(self) -> list[str]:
        keys = super().finding_keys()
        if self.view.finding and self.view.going:
            keys.append("x restore" if self.view.finding.dismissed else "x dismiss")
        return [*keys, "f repair"] if self.view.repairable else keys

    def action_dismiss_finding(self) -> None:
        if entry := self.view.finding:
            check, index = entry.id
            self.send(Dismiss(check=check, index=index, dismissed=not entry.dismissed))
            self.select(entry.id)  # It stays selected, so that the same key brings it back.

    def action_switch_auto(self) -> None:
        self.send(SwitchAuto(on=not self.feed.state.auto))

    def action_stop_run(self) -> None:
        if run := self.view.training:
            self.send(StopRun(key=run.key))

    def action_resume(self) -> None:
        self._starting = True
        self._resume()
        self.redraw()

    def action_more_seeds(self) -> None:
        self._starting = self._asked_for_seeds = True
        self._probe(more_seeds(self.view))
        self.redraw()

    def action_leave(self) -> None:
        if not self.view.going or self._stopping:
            self.dismiss()
            return

        def chosen(key: str | None) -> None:
            if key == "d":
                self.dismiss()
            elif key == "s":
                self._stopping = self.send(StopSession())
                self.redraw()

        options = {"d": "Detach, and let it go on", "s": "Stop it"}
        self.app.push_screen(Choice("This session is still going", options), chosen)

    @property
    def _can_stop_run(self) -> bool:
        view, run = self.view, self.view.training
        if run and view.parallel:
            return run is view.run and view.review != view.selected
        return run is not None and view.review is None and not view.writing

    @property
    def _can_resume(self) -> bool:
        halted = self.feed.status in ("interrupted", "failed")
        return halted and not (self.feed.alive or self._starting or self.damage)

    def _refuse(self, what: str, why: str) -> None:
        """In a dialog, as the reason may list all that someone else's session would run."""
        how = [f"rewardlab resume {self.session.id} --trust"] if "--trust" in why else []
        self.app.push_screen(Choice(what, {}, [why, *how]))

    @work
    async def _resume(self) -> None:
        try:
            await asyncio.to_thread(control.start_runner, self.session)
            self._live.expect_runner()
        except (RewardlabError, OSError) as error:
            self._refuse("Can't resume it", str(error))
        self._starting = False
        self.redraw()

    @work
    async def _probe(self, counts: dict[int | None, int]) -> None:
        try:
            for revision, count in counts.items():
                await asyncio.to_thread(control.probe_more_seeds, self.session, revision, count)
        except (RewardlabError, OSError) as error:
            self._asked_for_seeds = False
            self._refuse("Can't probe it", str(error))
        self.poll()
        self._starting = False
        self.redraw()
