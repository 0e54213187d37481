"""Advice that differs between the command line, which has flags, and an editor, which has none."""

from typing import Literal, Self

Surface = Literal["cli", "editor"]


class Advice(str):
    """The command line's words, which saved files keep too, with an editor's. `+` keeps both; an f-string does not."""

    in_editor: str

    def __new__(cls, text: str, in_editor: str) -> Self:
        advice = super().__new__(cls, text)
        advice.in_editor = in_editor
        return advice

    def __getnewargs__(self) -> tuple[str, str]:  # type: ignore[override]
        return str(self), self.in_editor

    def __add__(self, other: str) -> "Advice":
        return Advice(f"{self}{other}", self.in_editor + worded(other, "editor"))

    def __radd__(self, other: str) -> "Advice":
        return Advice(f"{other}{self}", other + self.in_editor)


def worded(text: str, surface: Surface) -> str:
    return text.in_editor if isinstance(text, Advice) and surface == "editor" else text
