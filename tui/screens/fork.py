"""Asks how a fork should differ, and makes it."""

import asyncio
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Input, Label, Static

from rewardlab.engine.errors import RewardlabError
from rewardlab.engine.spec import SessionSpec
from rewardlab.engine.strategies.catalog import sized
from rewardlab.engine.text import plain
from rewardlab.sessions.forks import fork_session
from rewardlab.sessions.store import Session
from rewardlab.tui.drawing.text import dotted, styled
from rewardlab.tui.screens.modal import Modal
from rewardlab.tui.theme import BAD, GOOD, MUTED


class Toggle(Static, can_focus=True):
    """Says its state in words, where Textual's checkbox has only a colour."""

    BINDINGS: ClassVar = [Binding("space", "flip")]
    is_on = False

    def render(self) -> Content:
        state = styled("● on ", GOOD) if self.is_on else styled("○ off")
        return state + styled("  space switches it", MUTED)

    def action_flip(self) -> None:
        self.is_on = not self.is_on
        self.refresh()

    def on_click(self) -> None:
        self.action_flip()


class ForkDialog(Modal[Session | None]):
    """Answers with the new session, which has no runner yet."""

    BINDINGS: ClassVar = [
        Binding("escape", "cancel"),
        Binding("enter,ctrl+j,ctrl+s", "fork"),
        Binding("down", "app.focus_next"),
        Binding("up", "app.focus_previous"),
    ]

    def __init__(self, session: Session, revision: int, spec: SessionSpec) -> None:
        super().__init__()
        self._session, self._revision = session, revision
        # Not filled in: a model that the user names is run on their word, whoever made the session.
        same = " ".join(plain(spec.model).split())
        self._model = Input(placeholder=f"the same: {same}", compact=True)
        usual = sized(spec.strategy, spec.preset)[0]["rounds"]
        default = plain(f"{usual}, as in a new {spec.strategy} session")
        self._rounds = Input(placeholder=default, restrict="[0-9]{0,4}", compact=True)
        self._auto, self._verdict = Toggle(), Static(id="refusal")
        self._forking = False

    def compose(self) -> ComposeResult:
        about = f"A new session starts at the review of r{self._revision}. This one stays as it is."
        fields = {"Designer": self._model, "More rounds": self._rounds, "Auto mode": self._auto}
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = f"Fork from r{self._revision}"
            dialog.border_subtitle = dotted("enter forks", "tab moves", "esc cancels")
            yield Static(styled(about, MUTED), id="purpose")
            for name, field in fields.items():
                yield Horizontal(Label(name), field)
            yield self._verdict

    def on_input_submitted(self) -> None:
        self.action_fork()

    def action_cancel(self) -> None:
        if not self._forking:
            self.dismiss(None)

    def action_fork(self) -> None:
        if not self._forking:
            self._forking = True
            self._say("Forking…", MUTED)
            self._fork()

    @work
    async def _fork(self) -> None:
        try:
            fork = await asyncio.to_thread(
                fork_session,
                self._session,
                self._revision,
                model=self._model.value.strip() or None,
                rounds=int(self._rounds.value) if self._rounds.value else None,
                auto=self._auto.is_on,
            )
        except (RewardlabError, OSError) as error:
            self._forking = False
            self._say(f"✗ {error}", BAD)
        else:
            self.dismiss(fork)

    def _say(self, text: str, style: str) -> None:
        self._verdict.update(Content.styled(plain(text), style))
        self._verdict.display = True
