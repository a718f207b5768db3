"""The user's preferences, over the administrator's, over the defaults."""

from contextlib import suppress
from typing import Annotated, Literal

import msgspec

from estimgui.bundled import site_folder
from estimgui.ui.files.disk import home_folder, write_if_possible

TEXT_SCALES = (0.8, 1.8)
_NAME = "preferences.json"


class Preferences(msgspec.Struct):
    theme: Literal["light", "dark"] = "light"
    text_scale: Annotated[float, msgspec.Meta(ge=TEXT_SCALES[0], le=TEXT_SCALES[1])] = 1.0
    details: bool = False
    motion: bool = True
    offer_course: bool = True
    light_figures: bool = True
    recent: list[str] = []
    last_folder: str = ""
    last_view: str = ""

    @classmethod
    def load(cls) -> "Preferences":
        return msgspec.convert(_stored(site=True) | _stored(site=False), cls)

    def change(self, **changes: object) -> None:
        """Only what the user changed is written, so the administrator's other defaults hold."""
        for key, value in changes.items():
            setattr(self, key, value)
        write_if_possible(home_folder() / _NAME, msgspec.json.encode(_stored(site=False) | changes))


def _stored(*, site: bool) -> dict[str, object]:
    with suppress(OSError, ValueError, RecursionError, msgspec.MsgspecError):
        text = ((site_folder() if site else home_folder()) / _NAME).read_text(encoding="utf-8-sig")
        found = msgspec.json.decode(text, type=dict[str, object])
        msgspec.convert(found, Preferences)
        return found
    return {}
