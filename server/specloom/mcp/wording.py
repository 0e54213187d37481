"""The engine's advice names commands and flags. A model has tools and their arguments."""

_FOR_TOOLS = {
    "Add the PATH of the one you mean": "Give the one you mean as path",
    "give its file as the PATH": "give its file as path",
    "Use the editor, or renumber first": "Call renumber first",
    "with PATH or --series": "with path or series",
    "Run the command again": "Call the tool again",
    "run the command again": "call the tool again",
    "Give --since a": "Set since to a",
    "; --all shows them": "; findings lists them for one bundle",
    " (--no-baseline shows them)": "",
    "needs specloom judge": "needs a review through judge_request",
    "run specloom judge --request again": "call judge_request again",
    "--request asks about that": "judge_request asks about that",
    "Name that one, or none": "Give that one as path, or no path",
    "specloom judge": "judge_request",
}


def for_tools(message: str) -> str:
    """Only for our own messages: a spec's text must stay as it is."""
    for said, instead in _FOR_TOOLS.items():
        message = message.replace(said, instead)
    return message
