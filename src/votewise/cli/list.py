import json
import shutil
import textwrap

import click


@click.command("list")
@click.argument("role", type=click.Choice(["strategies", "aggregators", "classifiers", "datasets"]))
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list of objects.")
def command(role: str, as_json: bool) -> None:
    """List the strategies, aggregators, classifiers or datasets."""
    if role == "datasets":
        from votewise.simulation.loading import listing

        entries = listing()
    else:
        from votewise.campaign import catalog

        names = getattr(catalog, role.upper())
        entries = [{"name": name, "summary": names.summary(name)} for name in names.names()]
    if as_json:
        click.echo(json.dumps(entries, indent=2))
        return
    indent = 2 + max(len(entry["name"]) for entry in entries)
    for entry in entries:
        name, *about = entry.values()
        text = " ".join(part.rstrip(".") + "." for part in about)
        width = max(shutil.get_terminal_size((120, 24)).columns, 60)
        click.echo(textwrap.fill(name.ljust(indent) + text, width, subsequent_indent=" " * indent))
