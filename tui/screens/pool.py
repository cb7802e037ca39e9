"""MLREF's pool of modules, and a person's changes to it."""

import asyncio
from pathlib import Path
from typing import ClassVar

from pydantic import ValidationError
from textual import on, work
from textual.binding import Binding

from rewardlab.engine.errors import RewardlabError, UsageError
from rewardlab.engine.pool.file import write_pool
from rewardlab.engine.pool.modules import Steer
from rewardlab.sessions import control
from rewardlab.tui.copying import Copyable, offer_to_copy
from rewardlab.tui.modules import Member
from rewardlab.tui.panes.merges import Merges
from rewardlab.tui.panes.module import ModuleCode, ModuleDetail
from rewardlab.tui.panes.module_list import ModuleList
from rewardlab.tui.screens.ask import Ask
from rewardlab.tui.screens.board import SURVEYING
from rewardlab.tui.screens.dialogs import Choice
from rewardlab.tui.screens.module_editing import ModuleEditingScreen
from rewardlab.tui.screens.session import SessionScreen

_STEERING = ("edit", "edit_externally", "lock", "switch_off", "reweight")


class PoolScreen(ModuleEditingScreen):
    BINDINGS: ClassVar = [
        Binding("e", "edit", "edit", tooltip="Edit the module here"),
        Binding("E", "edit_externally", show=False, tooltip="Edit it in $VISUAL or $EDITOR"),
        Binding("l", "lock", "lock", tooltip="Lock it against the designer, or unlock it"),
        Binding("x", "switch_off", "off", tooltip="Switch it off, or on again"),
        Binding("w", "reweight", "weight", tooltip="Fix its weight, or leave that to its credits"),
        Binding("K", "knock_out", "knock out", tooltip="Knock it out, to measure its real effect"),
        Binding("s", "save", "save", tooltip="Save the pool to a file, to seed another session"),
        Binding("h", "merges", "merges", tooltip="Show every merge and rollback"),
        Binding("enter", "open", "open", tooltip="Open the best candidate that holds it"),
        Binding("v", "dismiss('candidates')", "candidates", tooltip="List all candidates"),
        Binding("o", "dismiss", show=False),
        *SURVEYING,
    ]
    HELP = (
        "Model   the designer's credit for the module\n"
        "Corr.   how its pay went with the score over training\n"
        "Effect  what a knock-out showed it to add, on one seed: to the\n"
        "        score or, where both runs solved the task, in steps\n"
        "A change is pending until the next round begins."
    )
    AUTO_FOCUS = "ModuleList"
    SPARE_KEYS = ("open", "candidates", "back", "merges")

    def __init__(self, host: SessionScreen) -> None:
        super().__init__(host)
        self._list, self._code = ModuleList(self.view), ModuleCode(None)
        self._detail, self._merges = ModuleDetail(self.view), Merges(self.view)
        self.slot.compose_add_child(self._code)
        self.panes = [self._list, self.slot, self._detail, self._merges]

    @property
    def _member(self) -> Member:
        assert self._list.highlighted
        return self._list.highlighted

    @on(ModuleList.Moved)
    def _show_another(self) -> None:
        self._code.scroll_home(animate=False)
        self.redraw()

    def redraw(self) -> None:
        self._list.show(self.view)
        member = self._detail.member = self._list.highlighted
        is_kept = member and self.supervisor and self.kept(member.module)
        self._code.note = "your edit is kept" + " (e)" * self.can_steer if is_kept else ""
        self._code.show(member)
        self._detail.show(self.view)
        self._merges.show(self.view)
        super().redraw()

    def note(self) -> str:
        return super().note() or ("v lists them" if self.view.reviews and not self.editor else "")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if self.editor:
            return False
        member = self._list.highlighted
        may_train = self.supervisor is not None and not self.view.state.is_out_of_steps
        offered = {
            **dict.fromkeys(_STEERING, member and not member.left_out and self.can_steer),
            "knock_out": member and may_train and member.can_be_knocked_out(self.view.runner_alive),
            "open": member and member.witness,
            "save": self._list.count and self.view.state.pool.modules,
            "copy": member,
        }
        if action in offered:
            return bool(offered[action])
        return super().check_action(action, parameters)

    async def action_edit(self) -> None:
        await self.edit(self._member.module)

    async def action_edit_externally(self) -> None:
        await self.edit_externally(self._member.module)

    def action_lock(self) -> None:
        self.steer(Steer(name=self._member.name, locked=not self._member.module.locked))

    def action_switch_off(self) -> None:
        self.steer(Steer(name=self._member.name, off=not self._member.module.off))

    def action_reweight(self) -> None:
        module = self._member.module

        def steer_for(text: str) -> Steer | None:
            try:
                return Steer.model_validate({"name": module.name, "weight": text.strip() or "auto"})
            except ValidationError:
                return None

        def objection(text: str) -> str | None:
            return None if steer_for(text) else "Give a number above 0, up to a million, or auto."

        def answered(text: str | None) -> None:
            if text is not None and (steer := steer_for(text)):
                self.steer(steer)

        note = "With a fixed weight it is in every reward. auto leaves that to its credits."
        now = f"{module.fixed_weight:g}" if module.fixed_weight else ""
        self.app.push_screen(
            Ask(f"Weight of {module.name}", now, note, "auto", objection), answered
        )

    def action_knock_out(self) -> None:
        if (run := self._member.witness) and run.revision is not None:
            self._knock_out(run.revision, self._member.name)

    @work
    async def _knock_out(self, revision: int, name: str) -> None:
        try:
            await asyncio.to_thread(control.knock_out, self.session, revision, name)
            self.notify(f"Probing r{revision} without {name}.", timeout=3)
        except (RewardlabError, OSError) as error:
            self.host.warn(f"Can't knock it out: {error}")

    def action_save(self) -> None:
        def objection(text: str) -> str | None:
            try:
                is_folder = Path(text.strip()).expanduser().is_dir()
            except (OSError, RuntimeError) as error:
                return str(error)
            return "Name a file, such as pool.toml." if is_folder else None

        def answered(text: str | None) -> None:
            if text:
                self._save(Path(text.strip()).expanduser().absolute(), force=False)

        note = "Another session starts from it with --pool, on any task."
        self.app.push_screen(Ask("Save the pool as", "pool.toml", note, "", objection), answered)

    def _save(self, path: Path, *, force: bool) -> None:
        def chosen(key: str | None) -> None:
            if key:
                self._save(path, force=True)

        try:
            write_pool(path, self.view.state.pool.modules, force)
        except (RewardlabError, OSError) as error:
            if isinstance(error, UsageError) and path.is_file() and not force:
                self.app.push_screen(Choice(f"{path.name} exists", {"r": "Replace it"}), chosen)
            else:
                self.host.warn(f"Can't save the pool: {error}")
        else:
            self.notify(f"Saved the pool as {path}.")

    def action_merges(self) -> None:
        self.zoom(None if self.zoomed is self._merges else self._merges)

    @on(ModuleList.Opened)
    def action_open(self) -> None:
        if not self.editor and (run := self._member.witness):
            self.dismiss(run.revision)

    def action_copy(self) -> None:
        module = self._member.module
        code = Copyable("c", f"the code of {module.name}", module.source)
        offer_to_copy(self.app, [code, Copyable("e", "your unsent edit", self.kept(module))])
