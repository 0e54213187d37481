"""What a program written against specloom can see of it."""

import json


def key_paths(data, prefix=""):
    """`findings.related.line` for each key of a JSON answer. Keys that are file names stand as `*`."""
    if isinstance(data, list):
        return {path for each in data for path in key_paths(each, prefix)}
    if not isinstance(data, dict):
        return set()
    named = [(prefix + ("*" if "." in key else key), value) for key, value in data.items()]
    return {name for name, _ in named} | {path for name, value in named for path in key_paths(value, f"{name}.")}


def flags(group):
    """By command: each flag, and each choice of one as `--flag=choice`."""
    commands = {name: group.get_command(None, name) for name in group.list_commands(None)}
    return {
        name: sorted(
            spelling
            for parameter in command.params
            for flag in parameter.opts
            if flag.startswith("-")
            for spelling in (flag, *(f"{flag}={choice}" for choice in getattr(parameter.type, "choices", ())))
        )
        for name, command in commands.items()
    }


def answer(project, command):
    """The exit code of a command line, and the keys of its JSON."""
    done = project.run(*command.split(), "--format", "json")
    return done.returncode, key_paths(json.loads(done.stdout))
