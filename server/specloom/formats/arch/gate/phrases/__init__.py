"""The report's wording, one file for each language."""

import re
import tomllib
from functools import cache
from importlib.resources import files

DEFAULT_LANGUAGE = "en-US"
LANGUAGES = (DEFAULT_LANGUAGE, "pt-BR", "es-ES")


class Phrases:
    def __init__(self, language: str) -> None:
        self.language = language
        data = tomllib.loads(files(__name__).joinpath(f"{language}.toml").read_text(encoding="utf-8"))
        self.words: dict[str, str] = data.pop("words")
        self.messages: dict[str, str] = data.pop("messages", {})
        self.rules: dict[str, dict[str, str]] = data

    def __call__(self, key: str, **values: object) -> str:
        return self.words[key].format(**values)

    def of_rule(self, rule: str, part: str, /, **values: object) -> str:
        """A rule that has no wording of its own, such as a model's, gets the general one."""
        return (self.rules.get(rule, {}).get(part) or self.rules["general"][part]).format(**values)

    def translate(self, message: str) -> str:
        """One of the engine's English messages in this language. One that the file lacks stays as it is."""
        for english, translation in self.messages.items():
            if match := _pattern(english).fullmatch(message):
                values = match.groupdict()
                if "reason" in values:
                    values["reason"] = self.translate(values["reason"])
                return translation.format(**values)
        return message


@cache
def _pattern(template: str) -> re.Pattern[str]:
    """A field takes the text up to the next fixed words, and never gives any back. `(s)` marks a plural."""
    parts = re.split(r"{(\w+)}", template)
    fixed = [re.escape(words).replace(re.escape("(s)"), "s?") for words in parts[::2]]
    fixed[-1] += r"\Z"
    fields = (f"(?>(?P<{name}>.+?){after})" for name, after in zip(parts[1::2], fixed[1:], strict=True))
    return re.compile(fixed[0] + "".join(fields))
