"""The report's wording, one file for each language."""

import tomllib
from importlib.resources import files

from specloom.text import Message

DEFAULT_LANGUAGE = "en-US"
LANGUAGES = (DEFAULT_LANGUAGE, "pt-BR", "es-ES")


class Phrases:
    def __init__(self, language: str) -> None:
        data = tomllib.loads(files(__name__).joinpath(f"{language}.toml").read_text(encoding="utf-8"))
        self.words: dict[str, str] = data.pop("words")
        self.messages: dict[str, str] = data.pop("messages", {})
        self.rules: dict[str, dict[str, str]] = data

    def __call__(self, key: str, **values: object) -> str:
        return self.words[key].format(**values)

    def of_rule(self, rule: str, part: str, /, **values: object) -> str:
        """A rule that has no wording of its own, such as a model's, gets the general one."""
        return (self.rules.get(rule, {}).get(part) or self.rules["general"][part]).format(**values)

    def translate(self, text: str) -> str:
        """A `Message` in this language, by its template. One that the file lacks stays as it is."""
        if not isinstance(text, Message) or text.template not in self.messages:
            return text
        values = {key: self.translate(value) if isinstance(value, str) else value for key, value in text.values.items()}
        return self.messages[text.template].format(**values)
