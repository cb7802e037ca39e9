"""What `doctor` and `config` print."""

import json
import shutil
from dataclasses import asdict

from rewardlab.cli.printing import say
from rewardlab.engine.designers.redaction import Redactor
from rewardlab.engine.errors import UsageError
from rewardlab.engine.files import home
from rewardlab.sessions.settings import Settings, load_settings, settings_file, traced_settings

_MARKS = {"ok": "ok", "note": "--", "problem": "!!"}


async def print_examination(model: str | None, base_url: str | None, as_json: bool) -> bool:
    """Whether all is well."""
    from rewardlab.sessions.doctor import examine

    results = []
    async for result in examine(model, base_url):
        results.append(result)
        if not as_json:
            detail = result.detail.replace("\n", "\n" + " " * 16)
            say(f"{_MARKS[result.state]}  {result.topic:12}{detail}")
    if as_json:
        say(json.dumps(list(map(asdict, results))))
    return all(result.state != "problem" for result in results)


def print_settings(as_json: bool) -> None:
    found = {name: (value, "default") for name, value in Settings()} | traced_settings()
    hide = Redactor().hide
    if as_json:
        values = {name: {"value": value, "from": origin} for name, (value, origin) in found.items()}
        everything = {"file": settings_file(), "data": home(), "settings": values}
        say(hide(json.dumps(everything, default=str)))
        return
    absent = "" if settings_file().exists() else " (there is none yet)"
    say(f"Settings file  {settings_file()}{absent}\nData folder    {home()}\n")
    for name, (value, origin) in found.items():
        source = "" if origin == "default" else f"  (from {origin})"
        say(hide(f"{name:20}{'-' if value is None else value}{source}"))


def copy_templates(names: list[str]) -> None:
    """Only those named: a copy hides the built-in one's later improvements."""
    from rewardlab.prompts.render import FOLDER

    ours = sorted(path.stem for path in FOLDER.glob("*.md"))
    folder = load_settings().prompts or settings_file().with_name("prompts")
    for name in (name.removesuffix(".md") for name in names):
        if name not in ours:
            raise UsageError(f"There is no template {name!r}. There is: {', '.join(ours)}.")
        folder.mkdir(parents=True, exist_ok=True)
        if not (target := folder / f"{name}.md").exists():
            shutil.copyfile(FOLDER / target.name, target)
        say(f"Edit {target}")
