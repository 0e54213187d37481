import click

from specloom import service
from specloom.cli.output import emit, format_option, json_text
from specloom.model import UserError
from specloom.reports.check_json import SCHEMA
from specloom.reports.rule_docs import rule_json, rule_list, rule_page, rule_reference
from specloom.rules.nearest import nearest_name


@click.command("explain")
@click.argument("name", required=False, metavar="[RULE]")
@format_option("text", "markdown", "json")
def command(name: str | None, output_format: str) -> None:
    """Show a rule's documentation, or list the rules."""
    rules = service.rules()
    if name and name not in rules:
        near = nearest_name(name, rules, 0)
        raise UserError(f"There is no rule named {name}. Did you mean {near}? `specloom explain` lists them all.")
    if output_format == "json":
        chosen = [rules[name]] if name else rules.values()
        emit(json_text({"schema": SCHEMA, "rules": [rule_json(rule) for rule in chosen]}))
    elif name:
        emit(rule_page(rules[name]))
    else:
        emit(rule_reference(rules) if output_format == "markdown" else rule_list(rules))
