"""The terms on which people vote. The ledger keeps them, so a restart changes nothing."""

import secrets
from dataclasses import asdict, dataclass, field, replace
from typing import Any
from urllib.parse import quote, urlsplit

from votewise.api.campaign import Campaign
from votewise.campaign.spec import Spec
from votewise.core.errors import InputError, unknown_name


def new_key() -> str:
    return secrets.token_hex(16)


@dataclass(frozen=True)
class Terms:
    """`key` is the secret part of the voting link. Each other field is an option of `serve`."""

    key: str = field(default_factory=new_key)
    quota: int = 0
    id_param: str = ""
    completion_code: str = ""
    redirect: str = ""
    hold: float = 600
    show: list[str] = field(default_factory=list)
    source: str = ""

    def redirect_for(self, worker: str) -> str:
        return self.redirect.replace("{worker}", quote(worker, safe=""))

    def source_number(self, spec: Spec) -> int:
        """The source that pays for the page's votes: the one named, or the first of people."""
        people = spec.people
        if not people:
            raise InputError("This campaign buys no votes from people. Add such a source first.")
        if self.source and self.source not in people:
            raise unknown_name("source of people", self.source, people)
        return spec.source_number(self.source or people[0])


def settle_terms(campaign: Campaign, columns: list[str], **changes: Any) -> Terms:
    """The stored terms with these changes, which are checked and stored."""
    with campaign.journal.writing() as state:
        stored = [Terms(**entry.data) for entry in state.records["served"][-1:]]
        terms = replace(stored[0] if stored else Terms(), **changes)
        terms.source_number(state.spec)
        if terms.redirect and not is_web_address(terms.redirect):
            raise InputError(f"--redirect must start with https://, unlike {terms.redirect!r}.")
        for name in terms.show:
            if name not in columns:
                raise unknown_name("column", name, columns)
        if [terms] != stored:
            campaign.journal.write("served", **asdict(terms))
    return terms


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
