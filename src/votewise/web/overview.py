"""All that the dashboard shows: counts as they are now, beside the findings of the last refit."""

from dataclasses import asdict
from typing import Any

import pandas as pd

from votewise.campaign.budget import shown
from votewise.campaign.state import State
from votewise.core.spelling import id_key
from votewise.web.desk import Desk
from votewise.web.findings import Findings

_WORKERS_SHOWN = 300
_DOUBTS_SHOWN = 8


def overview(desk: Desk, findings: Findings) -> dict[str, Any]:
    state = desk.refresh()
    spec, budget = state.spec, state.budget
    measure = "cost" if spec.has_costs else "error"
    return {
        "classes": list(map(str, spec.classes)),
        "link": f"/vote/{desk.terms.key}",
        "id_param": desk.terms.id_param,
        "items": len(state.items),
        "votes": sum(map(len, state.answers.values())),
        "present": len(desk.present()),
        "pending": len(state.orders),
        "budget": shown(budget.total),
        "spent": shown(budget.spent),
        "promised": shown(budget.promised),
        "votes_left": int(budget.available // state.prices[desk.source]),
        "model": asdict(findings.status),
        "measure": measure,
        "history": [
            (gauge.data["votes"], gauge.data[measure]) for gauge in state.records["gauged"]
        ],
        "decided": findings.decided,
        "voted": findings.voted,
        **_workers(desk, findings),
        "doubts": _doubts(desk, state, findings),
    }


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """JSON has no NaN."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def _workers(desk: Desk, findings: Findings) -> dict[str, Any]:
    """Those who may need the owner's attention come first, and then the busiest."""
    state, table = desk.state, findings.workers
    table = table.assign(
        excluded=table.index.isin(state.excluded),
        weak=table.index.isin(state.doubtful),
    )
    order = table.sort_values(["flagged", "excluded", "votes"], ascending=False, kind="stable")
    rows = records(order.head(_WORKERS_SHOWN))
    newcomers = [name for name in desk.roll.voters if state.workers.find(name) is None]
    rows += [{"worker": name, "votes": 0, "new": True} for name in newcomers[-_WORKERS_SHOWN:]]
    for row in rows:
        # As text, since JavaScript would round a long number.
        row["worker"] = id_key(row["worker"])
        voter = desk.roll.voters.get(row["worker"])
        row["allowed"] = row["worker"] in desk.roll.allowed
        row["locked"] = bool(voter and voter.browser)
    return {"workers": rows, "worker_count": len(table) + len(newcomers)}


def _doubts(desk: Desk, state: State, findings: Findings) -> list[dict[str, Any]]:
    doubts = [doubt for doubt in findings.doubts if doubt.item not in state.known]
    return [
        doubt._asdict()
        | {"item": id_key(state.items.ids[doubt.item]), "card": desk.cards.card(doubt.item)}
        for doubt in doubts[:_DOUBTS_SHOWN]
    ]
