"""The user's settings: a TOML file, then the environment, then flags."""

import os
from pathlib import Path
from typing import Any

import platformdirs
from pydantic import Field, JsonValue, NonNegativeInt, PositiveFloat, PositiveInt, ValidationError

from rewardlab.engine.errors import UsageError, first_problem
from rewardlab.engine.files import read_toml
from rewardlab.engine.frozen import Frozen
from rewardlab.engine.spec import IDLE_MINUTES, PARALLEL_CALLS, Checker, PresetName

Layer = tuple[str, dict[str, Any]]
"""Where some settings come from, and what they are."""


class Settings(Frozen):
    """None leaves it to the preset, or sets no cap."""

    model: str | None = None
    base_url: str | None = None
    strategy: str = "diagnostic"
    preset: PresetName = "fast"
    rounds: NonNegativeInt | None = None
    candidates: PositiveInt | None = None
    probe_steps: PositiveInt | None = None
    checker: Checker | None = None
    max_probes: PositiveInt | None = None
    max_calls: PositiveInt | None = None
    max_tokens: PositiveInt | None = None
    max_training_steps: PositiveInt | None = None
    workers: PositiveInt | None = None
    parallel_calls: PositiveInt = PARALLEL_CALLS
    method: dict[str, JsonValue] = Field(default_factory=dict)
    """Fields of the preset to replace, such as {"mlref": {"margin": 0.2}}."""
    idle_minutes: PositiveFloat = IDLE_MINUTES
    prompts: Path | None = None
    theme: str | None = None
    bell: bool = True

    @property
    def templates(self) -> str | None:
        """The folder of the user's prompt templates."""
        if self.prompts and not self.prompts.is_dir():
            raise UsageError(f"The setting `prompts` names {self.prompts}, which is no folder.")
        folder = self.prompts or settings_file().with_name("prompts")
        return str(folder.absolute()) if folder.is_dir() else None


def settings_file() -> Path:
    default = platformdirs.user_config_path("rewardlab") / "config.toml"
    return Path(os.environ.get("REWARDLAB_CONFIG") or default).expanduser().absolute()


def load_settings(**flags: Any) -> Settings:
    """A flag that is None wasn't given."""
    return Settings(**{name: value for name, (value, _) in traced_settings(**flags).items()})


def traced_settings(**flags: Any) -> dict[str, tuple[Any, str]]:
    """Each setting that is set, and where."""
    found: dict[str, tuple[Any, str]] = {}
    for origin, values in _layers(flags):
        checked = valid_settings(origin, **values)
        # A server that was set for one provider mustn't get another's requests and key.
        earlier, later = _provider(found.get("model", [""])[0]), _provider(checked.model or "")
        if later in ("rules", "command") or (earlier and later and earlier != later):
            found.pop("base_url", None)
        checked = checked.but(method=laid_over(found.get("method", [{}])[0], checked.method))
        found |= {name: (getattr(checked, name), origin) for name in values}
    return found


def valid_settings(origin: str, /, **values: Any) -> Settings:
    try:
        return Settings(**values)
    except ValidationError as error:
        raise UsageError(f"{origin}: {first_problem(error)}.") from None


def laid_over(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    """Tables are merged, and a dotted key reaches into them."""
    merged = dict(below)
    for path, value in above.items():
        name, _, rest = path.partition(".")
        value = {rest: value} if rest else value
        inner = merged[name] if isinstance(merged.get(name), dict) else {}
        merged[name] = laid_over(inner, value) if isinstance(value, dict) else value
    return merged


def _provider(model: str) -> str:
    return model.partition(":")[0]


def _layers(flags: dict[str, Any]) -> list[Layer]:
    path, names = settings_file(), list(Settings.model_fields)
    written = read_toml(path, names) if path.exists() or os.getenv("REWARDLAB_CONFIG") else {}
    if isinstance(written.get("prompts"), str):
        written["prompts"] = path.parent / Path(written["prompts"]).expanduser()
    variables = {name: f"REWARDLAB_{name.upper()}" for name in names if name != "method"}
    return [
        (str(path), written),
        # One by one, so that an error names its variable. `model` comes before `base_url`.
        *((key, {name: os.environ[key]}) for name, key in variables.items() if os.getenv(key)),
        ("option", {name: value for name, value in flags.items() if value is not None}),
    ]
