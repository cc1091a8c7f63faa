"""The JSON API."""

import io

import pandas as pd
import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.specs.openapi import checks
from support.serving import SECRET, eventually, served, stored

from votewise import Campaign


def tell(site, votes, status=None, **options):
    rows = [dict(zip(("item", "worker", "label"), vote, strict=True)) for vote in votes]
    return site.owner("tell", {"votes": rows, **options}, status)


def test_the_loop_gives_what_python_gives(tmp_path):
    path = stored(tmp_path, budget=5)
    with served(path) as site, Campaign.open(path) as campaign:
        batch = site.owner("ask", {"n": 9})
        assert (len(batch["requests"]), batch["stop"]) == (5, "budget")
        *answered, last = batch["requests"]
        votes = [(r["item"], "ann", ["no", "yes"][k % 2]) for k, r in enumerate(answered)]
        assert tell(site, votes, dry_run=True)["number"] is None
        assert tell(site, votes)["accepted"] == 4
        assert tell(site, votes)["repeated"] == 4
        assert site.owner("release", {"requests": [last["id"]]}) == {"released": 1}

        status = site.owner("status")
        assert [status[name] for name in ("votes", "spent", "pending", "budget")] == [4, 4, 0, 5]
        page = site.owner("decisions?offset=2&limit=3")
        expected = campaign.decide()[2:5].reset_index(drop=True)
        pd.testing.assert_frame_equal(pd.DataFrame(page["decisions"]), expected, check_dtype=False)
        assert page["total"] == 6


def test_a_refused_vote_is_named_and_stops_the_rest(tmp_path):
    with served(stored(tmp_path)) as site:
        votes = [("i0", "ann", "yes"), ("i1", "ann", "maybe")]
        assert "votes[1]: the answer 'maybe'" in tell(site, votes, 400)["detail"]
        assert "dryrun" in tell(site, votes[:1], 422, dryrun=True)["detail"]
        assert site.owner("status")["votes"] == 0
        receipt = tell(site, votes, skip_refused=True)
        assert (receipt["accepted"], receipt["refused"][0]["where"]) == (1, "votes[1]")


def test_ids_and_classes_keep_their_types(tmp_path):
    items = {"item": [7, 2**60], "text": ["one", "two"]}
    with served(stored(tmp_path, items=items, classes=[False, True])) as site:
        tell(site, [(7, 1, True), (str(2**60), "1", "false")])
        rows = site.owner("decisions")["decisions"]
        assert repr([(row["item"], row["label"]) for row in rows]) == repr(
            [(7, True), (2**60, False)]
        )


def test_an_experts_label_overrides_the_votes_until_it_is_withdrawn(tmp_path):
    with served(stored(tmp_path)) as site:
        tell(site, [("i0", "ann", "yes"), ("i0", "bob", "no"), ("i1", "ann", "yes")])
        doubts = eventually(lambda: site.owner("dashboard")["doubts"])
        assert (doubts[0]["item"], doubts[0]["tally"]) == ("i0", [1, 1])
        for label, source in (("no", "known"), (None, "votes")):
            site.owner("labels", {"labels": [{"item": "i1", "label": label}]})
            row = site.owner("decisions")["decisions"][1]
            assert (row["label"], row["source"]) == (label or "yes", source)


def test_the_history_of_the_expected_error_outlasts_a_restart(tmp_path):
    path = stored(tmp_path)
    with served(path) as site:
        tell(site, [("i0", "ann", "yes"), ("i1", "ann", "no")])
        eventually(lambda: site.owner("dashboard")["model"]["votes"])
        error = site.owner("status")["expected_error"]
    with served(path) as site:
        assert site.owner("dashboard")["history"] == [[0, pytest.approx(0.5)], [2, error]]


def test_a_failing_refit_is_reported_and_voting_goes_on(tmp_path, monkeypatch):
    with served(stored(tmp_path)) as site:
        monkeypatch.setattr("votewise.web.findings.status_of", lambda *_: 1 / 0)
        ann = site.voter("ann")
        ann.next()
        assert "division" in eventually(lambda: site.owner("dashboard")["trouble"])
        assert ann.vote()["state"] == "vote"


def test_downloads_run_no_formula(tmp_path):
    with served(stored(tmp_path)) as site:
        tell(site, [("i0", "=1+1", "yes")])
        site.owner("workers/exclude", {"worker": "=1+1"})
        assert site.owner("workers")[0]["accuracy"] is None
        tables = {
            name: pd.read_csv(io.BytesIO(site.owner(f"downloads/{name}.csv").content))
            for name in ("decisions", "votes", "workers")
        }
    assert len(tables["decisions"]) == 6
    assert tables["votes"]["worker"].tolist() == tables["workers"]["worker"].tolist() == ["'=1+1"]


def test_an_audit_of_every_item_finds_the_exact_error(tmp_path):
    with served(stored(tmp_path, n=4)) as site:
        assert site.owner("audit") is None
        truth = [{"item": f"i{k}", "label": "yes"} for k in range(4)]
        site.owner("labels", {"labels": [*truth[:3], {"item": "i3", "label": "no"}]})
        assert len(site.owner("audit", {"n": 4})["waiting"]) == 4
        site.owner("audit/labels", {"labels": truth})
        error = site.owner("audit")["intervals"][0]
        assert [error[part] for part in ("low", "estimate", "high")] == pytest.approx([0.25] * 3)


@pytest.mark.parametrize("mode", list(GenerationMode))
def test_no_call_that_the_schema_suggests_causes_a_server_error(tmp_path, mode):
    """Ids and classes are 0, 1, "" and the like, so that generated calls reach the campaign."""
    items = {"item": ["0", "1", "-1", "00"], "text": ["a", "b", "c", "d"]}
    with served(stored(tmp_path, items=items, classes=["0", "1"], strategy="auto")) as site:
        tell(site, [("0", 0, 0), ("1", 1, 1)])
        schema = schemathesis.openapi.from_dict(site.client.get("/openapi.json").json())
        wanted = [
            schemathesis.checks.not_a_server_error,
            checks.status_code_conformance,
            checks.content_type_conformance,
            checks.response_schema_conformance,
        ]
        statuses = []

        @settings(max_examples=200, suppress_health_check=list(HealthCheck))
        @given(st.one_of([one.ok().as_strategy(mode) for one in schema.get_all_operations()]))
        def call(case):
            options = case.as_transport_kwargs(base_url=str(site.client.base_url))
            options["headers"] = {**options["headers"], "Authorization": f"Bearer {SECRET}"}
            if isinstance(options.get("data"), bytes | str):
                options["content"] = options.pop("data")
            options.pop("cookies", None)
            reply = site.client.request(**options)
            statuses.append(reply.status_code)
            case.validate_response(reply, checks=wanted)

        call()
    assert ({200, 204, 400} if mode is GenerationMode.POSITIVE else {422}) <= {*statuses}
