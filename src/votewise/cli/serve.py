import os
import secrets
from typing import Any

import click

_SECRET_VARIABLE = "VOTEWISE_SECRET"
_SHORTEST_SECRET = 16


@click.command("serve")
@click.argument("campaign")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 takes any free port.",
)
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other machines in."
)
@click.option("--public-url", default="", help="The address of a proxy or tunnel to this server.")
@click.option("--quota", type=click.IntRange(0), help="The most votes from one person; 0 is any.")
@click.option("--id-param", metavar="NAME", help="Take voters' ids from this query parameter.")
@click.option("--completion-code", metavar="CODE", help="Shown to each voter at their end.")
@click.option("--redirect", metavar="URL", help="Where voters go at their end; may hold {worker}.")
@click.option(
    "--hold",
    type=click.IntRange(1, 86400),
    metavar="SECONDS",
    help="How long a voter may keep an item.  [default: 600]",
)
@click.option("--show", metavar="COLUMNS", help="What voters see, as in title,text.")
@click.option("--source", metavar="NAME", help="The source that the page's votes count as.")
@click.option("--new-link", is_flag=True, help="Make a new voting link; the old one stops working.")
def command(
    campaign: str, port: int, host: str, public_url: str, new_link: bool, **terms: Any
) -> None:
    """Serve a voting page, a live dashboard and a JSON API.

    The voting link and the options from --quota to --source are kept in the campaign, and hold
    until they are given again. The secret is new at each start, unless VOTEWISE_SECRET sets it.
    """
    from votewise.core.errors import require

    for module in ("fastapi", "uvicorn"):
        require(module, "serve")
    from votewise.web.server import Opening, serve
    from votewise.web.terms import new_key

    secret = _secret()
    changes = {name: value for name, value in terms.items() if value is not None}
    if "show" in changes:
        changes["show"] = [name.strip() for name in changes["show"].split(",") if name.strip()]
    if new_link:
        changes["key"] = new_key()

    def announce(opening: Opening) -> None:
        url, settled = opening
        query = f"?{settled.id_param}=ID" if settled.id_param else ""
        click.echo(f"Voting link: {url}/vote/{settled.key}{query}")
        # A secret from the environment is known already, and a service's output is a log.
        if os.environ.get(_SECRET_VARIABLE):
            click.echo(f"Dashboard:   {url}/dashboard")
        else:
            click.echo(f"Dashboard:   {url}/dashboard#{secret}\nSecret:      {secret}")
        click.echo(f"API:         {url}/openapi.json")
        for name in ("quota", "completion_code", "redirect"):
            if value := getattr(settled, name):
                click.echo(f"{name.replace('_', ' ').capitalize()}: {value}", err=True)
        if url.startswith("http:") and host not in ("127.0.0.1", "localhost", "::1"):
            click.echo(
                "This is plain HTTP: outside a trusted network, put HTTPS in front.", err=True
            )
        click.echo("Share only the voting link. Stop with Ctrl-C.", err=True)

    click.echo("Making the first plan. A new campaign builds its features first...", err=True)
    serve(campaign, host, port, public_url, secret, announce, **changes)


def _secret() -> str:
    secret = os.environ.get(_SECRET_VARIABLE) or secrets.token_hex(24)
    if len(secret) < _SHORTEST_SECRET or not all("!" <= letter <= "~" for letter in secret):
        raise click.ClickException(
            f"{_SECRET_VARIABLE} must have at least {_SHORTEST_SECRET} ASCII characters and no "
            "spaces. Unset it to have one made."
        )
    return secret
