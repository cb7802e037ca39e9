"""The base of screens whose footer lists only the keys that work now."""

from textual.screen import Screen


class KeyedScreen(Screen[None]):
    _keys: tuple[str, ...] = ()

    def refresh_footer(self) -> None:
        if (keys := tuple(self.active_bindings)) != self._keys:
            self._keys = keys
            self.refresh_bindings()
