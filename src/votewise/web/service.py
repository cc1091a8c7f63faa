"""Joins the event loop to the desk's thread and the analyst's process."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, Concatenate, ParamSpec, TypeVar

from votewise.api.campaign import Campaign
from votewise.web.analyst import Analyst
from votewise.web.cards import Cards
from votewise.web.desk import Desk
from votewise.web.findings import Findings, refit
from votewise.web.supply import Supply
from votewise.web.terms import settle_terms
from votewise.web.visits import Screen, Visit

_P = ParamSpec("_P")
_T = TypeVar("_T")
_log = logging.getLogger("votewise.serve")

_FEWEST_PICKS, _MOST_PICKS = 20, 2000
_REST_SECONDS = 0.25
_RETRY_SECONDS = 5
_GAUGE_EVERY = 0.02
"""The expected error is recorded whenever the votes have changed by this share."""


class Service:
    """A served campaign. Creating it makes the first fit; `changes` are to its `Terms`."""

    def __init__(self, campaign: Campaign, analyst: Analyst, **changes: Any) -> None:
        cards = Cards(campaign)
        self.campaign = campaign
        self.terms = settle_terms(campaign, cards.columns, **changes)
        cards.show = self.terms.show
        source = self.terms.source_number(campaign.journal.current().spec)
        # Storing the features later would hold up the votes.
        analyst.run(Campaign.prepare)
        self.findings = analyst.run(refit, source, _FEWEST_PICKS, [])
        self.desk = Desk(campaign, self.terms, cards, self.findings.shortlist)
        self.refits = 0
        self.trouble = ""
        """Why the last refit failed, if it did. Voting goes on from the last plan."""
        self._adopt(self.findings)

        self._analyst = analyst
        self._desk_thread, self._analyst_thread = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._queue: asyncio.Queue[tuple[Visit, asyncio.Future[Screen]]] = asyncio.Queue()
        self._requests_seen = self.desk.state.requests_made

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(loop()) for loop in (self._serve_rounds, self._keep_fitted)]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            self._analyst.close()
            await self.at_desk(self.desk.close)

    async def visit(self, visit: Visit) -> Screen:
        reply: asyncio.Future[Screen] = asyncio.get_running_loop().create_future()
        self._queue.put_nowait((visit, reply))
        return await reply

    async def at_desk(self, job: Callable[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> _T:
        """Run a short job that fits no model, between two rounds of voters."""
        return await asyncio.wrap_future(self._desk_thread.submit(job, *args, **kwargs))

    async def analysed(
        self, job: Callable[Concatenate[Campaign, _P], _T], *args: _P.args, **kwargs: _P.kwargs
    ) -> _T:
        """Run a job that may fit a model, between two refits."""
        run = partial(self._analyst.run, job, *args, **kwargs)
        return await asyncio.wrap_future(self._analyst_thread.submit(run))

    async def _serve_rounds(self) -> None:
        while True:
            waiting = [await self._queue.get()]
            waiting += [self._queue.get_nowait() for _ in range(self._queue.qsize())]
            turns: dict[str, tuple[Visit, asyncio.Future[Screen]]] = {}
            for turn in waiting:
                if turns.setdefault(turn[0].worker, turn) is not turn:
                    self._queue.put_nowait(turn)
            visits = [visit for visit, _ in turns.values()]
            results: list[Any]
            try:
                results = await self.at_desk(self.desk.serve, visits)
            except Exception as error:
                results = [error] * len(visits)
            for (_, reply), result in zip(turns.values(), results, strict=True):
                if reply.cancelled():
                    continue
                if isinstance(result, Exception):
                    reply.set_exception(result)
                else:
                    reply.set_result(result)

    async def _keep_fitted(self) -> None:
        while True:
            await asyncio.sleep(_RETRY_SECONDS if self.trouble else _REST_SECONDS)
            try:
                if demand := await self.at_desk(self._demand):
                    findings = await self.analysed(refit, self.desk.source, *demand)
                    await self.at_desk(self._adopt, findings)
                self.trouble = ""
            except Exception as error:
                if self.trouble != str(error):
                    _log.error("The model is not being refitted. %s", error)
                self.trouble = str(error)

    def _demand(self) -> tuple[int, list[str]] | None:
        """How many picks are wanted and for whom, unless the last plan still stands."""
        orders = len(self.desk.refresh().orders)
        state = self.campaign.journal.without_expired()
        if len(state.orders) < orders:
            self.desk.supply.rewind()
        if state.length == self.findings.shortlist.length:
            return None
        claims, self._requests_seen = state.requests_made - self._requests_seen, state.requests_made
        present = self.desk.present()
        # A plan serves for about as long as the last one did, and should not run out.
        return min(max(_FEWEST_PICKS, 2 * claims + len(present)), _MOST_PICKS), present

    def _adopt(self, findings: Findings) -> None:
        """Serve from the new plan, and store what the strategy and the history must keep of it."""
        shortlist, status, journal = findings.shortlist, findings.status, self.campaign.journal
        with journal.writing() as state:
            fresh = state.length == shortlist.length
            if (shortlist.memory, shortlist.avoid) != (state.memory, state.doubtful):
                nothing: dict[str, Any] = {"items": [], "sources": [], "workers": []}
                journal.write(
                    "asked", **nothing, avoid=shortlist.avoid, expires=None, memory=shortlist.memory
                )
            gauges = state.records["gauged"]
            last = gauges[-1].data["votes"] if gauges else None
            if last is None or abs(status.votes - last) > _GAUGE_EVERY * last:
                error, cost = status.expected_error, status.expected_cost
                journal.write("gauged", votes=status.votes, error=error, cost=cost)
            if fresh:
                shortlist.length = journal.current().length
        self.findings, self.desk.supply = findings, Supply(shortlist)
        self.refits += 1
