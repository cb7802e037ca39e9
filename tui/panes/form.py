"""The fields of a new session."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, get_args

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.events import DescendantFocus
from textual.widget import Widget
from textual.widgets import Input, Label, Static

from rewardlab.engine.designers.choose import resolve_model
from rewardlab.engine.pool.file import read_pool
from rewardlab.engine.reward.file import read_reward
from rewardlab.engine.spec import PresetName, SessionSpec
from rewardlab.engine.strategies.catalog import STRATEGIES
from rewardlab.engine.tasks.resolve import resolve_task
from rewardlab.sessions.launch import make_spec
from rewardlab.sessions.settings import Settings
from rewardlab.tui.drawing.text import styled
from rewardlab.tui.line_box import LineBox
from rewardlab.tui.panes.task_picker import TaskPicker
from rewardlab.tui.theme import CURRENT, MUTED

HINTS = {
    "task": "Pick with ↑ ↓, or type: a Gymnasium id, file.py:factory or a TOML task file.",
    "goal": "What the agent should do, in your words. The designer reads it.",
    "success": "An expression that holds at the end of a good episode, such as obs[0] >= 0.5",
    "model": "rules (a program; no key), anthropic:NAME, openai:NAME or command:COMMAND",
    "reward": "A Python file with your own reward_fn, to start from.",
    "pool": "A saved pool of modules, for mlref to start from.",
    "probes": "How many candidates to train briefly. It sets the number of rounds.",
    "strategy": "diagnostic refines one reward. The others try several in each round.",
    "preset": "fast probes in seconds. paper follows the published method, and takes longer.",
    "auto": "Off: you review each revision. On: each is accepted for you.",
}


@dataclass(frozen=True)
class Choices:
    task: str
    goal: str | None
    success: str | None
    model: str | None
    reward: str | None
    pool: str | None
    probes: str | None
    strategy: str
    preset: str
    auto: bool

    def spec(self) -> SessionSpec:
        """Slow for any but a built-in task, which it tries out."""
        return make_spec(
            resolve_task(self.task, success=self.success),
            reward=read_reward(Path(self.reward).expanduser()) if self.reward else None,
            pool=read_pool(Path(self.pool).expanduser()) if self.pool else (),
            strategy=self.strategy,
            max_probes=int(self.probes) if self.probes else None,
            goal=self.goal,
            model=self.model,
            preset=self.preset,
            auto=self.auto,
        )


class Field(LineBox):
    BINDINGS: ClassVar = [
        Binding("enter", "start", "start", id="new.start", tooltip="Start the session")
    ]

    async def action_start(self) -> None:
        await self.run_action("screen.start")


class Options(Widget, can_focus=True):
    """One of a few words."""

    BINDINGS: ClassVar = [
        Binding("space,right", "turn(1)", "change", id="new.next_option"),
        Binding("left", "turn(-1)", show=False, id="new.previous_option"),
    ]

    def __init__(self, words: tuple[str, ...], value: str, id: str) -> None:
        super().__init__(id=id)
        self._words, self.value = words, value

    def render(self) -> Content:
        row = Content("   ").join(
            styled("● ", CURRENT) + word if word == self.value else styled(f"○ {word}", MUTED)
            for word in self._words
        )
        if row.cell_length <= self.size.width:
            return row
        dots = "".join("●" if word == self.value else "○" for word in self._words)
        return styled(f"{dots} ", CURRENT) + styled(self.value)

    def action_turn(self, by: int) -> None:
        self.value = self._words[(self._words.index(self.value) + by) % len(self._words)]
        self.refresh()

    def on_click(self) -> None:
        self.action_turn(1)


class Form(Vertical):
    BINDINGS: ClassVar = [
        Binding("down", "move(1)", show=False, id="new.down"),
        Binding("up", "move(-1)", show=False, id="new.up"),
    ]

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.border_title = "New session"
        self.picker = TaskPicker()
        # What an empty field comes to.
        default = settings.model or resolve_model(None, settings.preset, None).partition(":")[0]
        self._boxes = {
            "task": Field(placeholder="search, or name your own", id="task"),
            "goal": Field(placeholder="optional", id="goal"),
            "success": Field(placeholder="optional", id="success"),
            "model": Field(settings.model or "", default, id="model"),
            "reward": Field(placeholder="optional file", id="reward"),
            "pool": Field(placeholder="optional file", id="pool"),
            "probes": Field(placeholder=str(settings.max_probes or "optional budget"), id="probes"),
        }
        self._boxes["probes"].restrict = "[0-9]{0,6}"
        strategies = tuple(dict.fromkeys([*STRATEGIES, settings.strategy]))
        self._strategy = Options(strategies, settings.strategy, id="strategy")
        self._preset = Options(get_args(PresetName), settings.preset, id="preset")
        self._auto = Options(("off", "on"), "off", id="auto")
        self._hint = Static(id="hint")

    @property
    def choices(self) -> Choices:
        typed = {name: box.value.strip() or None for name, box in self._boxes.items()}
        self.picker.narrow(typed.pop("task") or "")  # Enter can overtake the news of a change.
        auto = self._auto.value == "on"
        return Choices(
            task=self.picker.task_name,
            strategy=self._strategy.value,
            preset=self._preset.value,
            auto=auto,
            **typed,
        )

    def compose(self) -> ComposeResult:
        for field in (*self._boxes.values(), self._strategy, self._preset, self._auto):
            label = "Designer" if field.id == "model" else str(field.id).capitalize()
            yield Horizontal(Label(label), field)
            if field.id == "task":
                yield self.picker
        yield self._hint

    def say(self, text: str, style: str) -> None:
        self._hint.update(styled(text, style))

    def on_descendant_focus(self, event: DescendantFocus) -> None:
        self.say(HINTS[str(event.widget.id)], MUTED)

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.input.id == "task":
            self.picker.narrow(event.value.strip())
        if event.input.id == "pool" and event.value.strip():
            self._strategy.value = "mlref"  # No other takes a pool.
            self._strategy.refresh()
        if event.input.has_focus:
            self.say(HINTS[str(event.input.id)], MUTED)

    def action_move(self, by: int) -> None:
        if self._boxes["task"].has_focus:
            self.picker.move(by)
        elif by < 0:
            self.screen.focus_previous()
        elif not self._auto.has_focus:
            self.screen.focus_next()
