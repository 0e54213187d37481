"""Which model answers: a server, a command or the editor's own."""

from collections.abc import Callable
from typing import NamedTuple

from specloom.judge.endpoint import Limits, endpoint_of, model_of
from specloom.judge.prompt import Model
from specloom.model import Options
from specloom.text import Advice

NO_MODEL = "No language model is set up, so nothing was sent. " + Advice(
    "Give the output of specloom judge --request to a coding agent "
    "or a chat, and its reply to specloom judge --answer. Or set SPECLOOM_LLM_COMMAND to a program that answers a "
    "prompt, or SPECLOOM_LLM_URL and SPECLOOM_LLM_MODEL to an OpenAI-compatible server. In an editor's user settings "
    "these are specloom.llm.command, .url and .model",
    in_editor="In your user settings, set specloom.llm.command to a program that answers a prompt, or specloom.llm.url "
    "and specloom.llm.model to an OpenAI-compatible server. SPECLOOM_LLM_COMMAND, SPECLOOM_LLM_URL and "
    "SPECLOOM_LLM_MODEL stand in for them",
)


class Choice(NamedTuple):
    open: Callable[[Limits], Model]
    name: str  # Empty where only its replies can tell.
    setting: str = ""  # The name that the user's settings give it.
    url: str | None = None  # As it may be shown.
    program: str | None = None
    room: int = 0  # The tokens that a request may have, if the model has said.


def chosen_model(options: Options) -> Choice | None:
    """Raises UserError for a setting that cannot be used."""
    if options.llm_url:
        endpoint, model = endpoint_of(options), model_of(options)

        def client(limits: Limits) -> Model:
            from specloom.judge.client import Client

            return Client(endpoint, model, limits)

        return Choice(client, model, model, url=endpoint.shown)
    if options.llm_command:
        from specloom.judge.command import Command, words_of

        words, model = words_of(options.llm_command), options.llm_model or ""
        return Choice(lambda limits: Command(words, limits.timeout), model, model, program=words[0])
    return None
