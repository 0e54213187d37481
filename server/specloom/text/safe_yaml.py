"""YAML from a repository: bounded, and with scalars kept as written (`1.10` is not 1.1)."""

from typing import TypeAlias

import yaml

from specloom.text.limits import MAX_YAML_DEPTH, UnreadableError

YamlValue: TypeAlias = "str | list[YamlValue] | dict[str, YamlValue] | None"


def compose_yaml(text: str, *, aliases: bool = False) -> yaml.Node | None:
    """The node tree, whose marks' `index` counts code points. Raises UnreadableError with the line.

    An alias shares a node, so the tree may be endless. Allow `aliases` only to look up keys, never for `plain_value`.
    """
    depth = read_to = 0
    try:
        for event in yaml.parse(text, Loader=yaml.SafeLoader):
            read_to = event.end_mark.index if event.end_mark else read_to
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if (isinstance(event, yaml.AliasEvent) and not aliases) or depth > MAX_YAML_DEPTH:
                line = text.count("\n", 0, event.start_mark.index if event.start_mark else 0)
                fault = f"nests deeper than {MAX_YAML_DEPTH} levels" if depth > MAX_YAML_DEPTH else "uses an alias"
                raise UnreadableError(f"has YAML that {fault} (line {line + 1}), which is not read", line)
        node: yaml.Node | None = yaml.compose(text, Loader=yaml.SafeLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = text.count("\n", 0, mark.index if mark else getattr(error, "position", 0))
        problem = getattr(error, "problem", None) or getattr(error, "reason", "bad syntax")
        raise UnreadableError(f"is not valid YAML (line {line + 1}: {problem})", line) from error
    except (ValueError, OverflowError) as error:  # PyYAML leaves these to `int` and `chr`.
        line = text.count("\n", 0, read_to)
        cause = f"is not valid YAML (from line {line + 1}: an escape or a version is out of range)"
        raise UnreadableError(cause, line) from error
    return node


def plain_value(node: yaml.Node | None) -> YamlValue:
    if isinstance(node, yaml.MappingNode):
        return {str(plain_value(key)): plain_value(value) for key, value in node.value}
    if isinstance(node, yaml.SequenceNode):
        return [plain_value(child) for child in node.value]
    return None if node is None or node.tag.endswith(":null") else str(node.value)


def child(node: yaml.Node | None, *keys: str) -> yaml.Node | None:
    for key in keys:
        pairs = node.value if isinstance(node, yaml.MappingNode) else ()
        node = next((value for name, value in reversed(pairs) if name.value == key), None)
    return node


def scalar(node: yaml.Node | None) -> str | None:
    return str(node.value) if isinstance(node, yaml.ScalarNode) and not node.tag.endswith(":null") else None
