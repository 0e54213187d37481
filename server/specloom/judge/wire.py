"""The body of a chat request, in the form that the server takes."""

from dataclasses import dataclass, replace
from typing import Any

from specloom.judge.prompt import Prompt
from specloom.judge.replies import reply_schema

_FORMAT_WORDS = ("response_format", "json_schema", "json_object", "grammar", "structured output", "json mode")
_PLAINER = {"json_schema": "json_object", "json_object": ""}


@dataclass(frozen=True)
class Wire:
    format: str = "json_schema"
    is_bounded: bool = True
    limit_name: str = "max_tokens"
    sets_temperature: bool = True
    has_system_role: bool = True

    def body(self, prompt: Prompt, model: str, max_tokens: int) -> dict[str, Any]:
        messages = prompt.messages
        if not self.has_system_role:
            messages = [{"role": "user", "content": prompt.whole}]
        body: dict[str, Any] = {"model": model, "messages": messages, "stream": False, self.limit_name: max_tokens}
        if self.sets_temperature:
            body["temperature"] = 0
        if self.format:
            body["response_format"] = {"type": self.format}
        if self.format == "json_schema":
            schema = reply_schema(prompt.rules, about_code=prompt.about_code, is_bounded=self.is_bounded)
            body["response_format"]["json_schema"] = {"name": "findings", "strict": True, "schema": schema}
        return body

    def after_refusal(self, status: int, complaint: str) -> "Wire | None":
        """A plainer form that may be accepted. The instructions describe the reply too, so none needs a schema."""
        text, is_bad_request = complaint.lower(), status in (400, 422)
        if self.is_bounded and ("maxlength" in text or "maxitems" in text):
            return replace(self, is_bounded=False)
        if self.format and any(word in text for word in _FORMAT_WORDS):
            return replace(self, format=_PLAINER[self.format])
        if self.limit_name == "max_tokens" and "max_completion_tokens" in text:
            return replace(self, limit_name="max_completion_tokens")
        if self.sets_temperature and is_bad_request and "temperature" in text:
            return replace(self, sets_temperature=False)
        if self.has_system_role and "system" in text and "role" in text:
            return replace(self, has_system_role=False)
        return replace(self, format=_PLAINER[self.format]) if self.format and is_bad_request else None
