import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest
from support.services import ModelServer, completion, reviews, text_of

from votewise import Campaign, InputError, LanguageModel, Source, VotewiseError, run

TOKENS = {"input_price": 10, "output_price": 100}
"""The server's usual call, 100 tokens in and 5 out, then costs 0.0015."""


def ask(campaign, llm, model="small", **settings):
    return run(campaign, LanguageModel(f"{llm.url}/v1", model, **settings))


def spend(campaign):
    status = campaign.status()
    return status.votes, status.spent, status.pending


@pytest.mark.parametrize("strategy", ["auto", "uncertainty", "random"])
def test_each_item_is_asked_once_however_often_it_runs(llm, strategy):
    campaign = reviews(strategy=strategy)
    ask(campaign, llm)
    ask(campaign, llm)
    assert len(llm.texts) == len(set(llm.texts)) == 12
    assert spend(campaign) == (12, 12, 0)
    assert campaign.decide()["label"].tolist() == ["no", "yes"] * 6
    votes = campaign.votes()
    assert votes["model_labelled"].all() and votes["worker"].str.startswith("model:small#").all()


def test_a_budget_in_votes_is_kept(llm):
    campaign = reviews(budget=5)
    assert ask(campaign, llm) == ["The budget has run out."]
    assert len(llm.received) == 5


def test_another_prompt_is_another_source(llm):
    campaign = reviews(n=4, strategy="random", sources=[Source("llm", 0.01, "model")])
    ask(campaign, llm)
    ask(campaign, llm, instructions="Did they like it?", price=0.02)
    assert campaign.workers()[["source", "votes"]].values.tolist() == [["llm", 4], ["small", 4]]
    assert spend(campaign) == (8, 0.12, 0)
    with pytest.raises(InputError, match="another model or prompt"):
        ask(campaign, llm, "large", source="llm")
    with pytest.raises(InputError, match="say what the model costs"):
        ask(campaign, llm, "large")


def test_a_model_that_was_told_as_people_is_explained(llm):
    earlier, campaign = reviews(n=4, strategy="random"), reviews(n=4, strategy="random")
    ask(earlier, llm)
    receipt = campaign.tell(earlier.votes())
    with pytest.raises(InputError, match="Undo that import"):
        ask(campaign, llm)
    campaign.undo(receipt.number)
    ask(campaign, llm)
    assert campaign.votes()["model_labelled"].tolist() == [True] * 4


def test_an_amended_price_holds_in_the_next_run(llm):
    campaign = reviews(n=4, strategy="random", sources=[Source("llm", 0.01, "model")])
    ask(campaign, llm, max_spend=0.02)
    with pytest.raises(InputError, match="llm=PRICE,model"):
        campaign.set_source(Source("llm", 1))
    campaign.set_source(Source("llm", 1, "model"))
    ask(campaign, llm)
    assert spend(campaign) == (4, 2.02, 0)


@pytest.mark.parametrize(("cap", "votes"), [(None, 12), (6, 6)])
def test_a_second_run_takes_over_and_nothing_is_paid_twice(llm, tmp_path, cap, votes):
    path, called, second_called = tmp_path / "c.db", Event(), Event()
    reviews(strategy="random", store=path).close()

    def run_once():
        with Campaign.open(path) as campaign:
            return ask(campaign, llm, concurrency=1, max_spend=cap)

    with ThreadPoolExecutor() as threads:
        llm.script = [
            lambda r: called.set() or (second_called.wait(30) and llm.answer(r)),
            lambda r: second_called.set() or (first.result(30) and llm.answer(r)),
        ]
        first = threads.submit(run_once)
        assert called.wait(30)
        run_once()
    assert len(llm.texts) == len(set(llm.texts)) == votes
    assert first.result()[0].startswith("Another run")
    with Campaign.open(path) as campaign:
        assert spend(campaign) == (votes, votes, 0)


def test_troubles_pass_and_every_item_gets_its_vote(llm):
    hang = Event()
    llm.script = [
        (429, {"error": "slow down"}, {"Retry-After": "0"}),
        llm.answer,
        lambda request: hang.wait(30) and None,
        llm.answer,
        (200, '{"choices": [{"mess'),
        (200, ""),
        llm.answer,
        (200, {"choices": []}),
        (503, "<html>busy</html>"),
        llm.answer,
        None,
    ]
    campaign = reviews()
    ask(campaign, llm, timeout=3, concurrency=1)
    hang.set()
    assert spend(campaign) == (12, 12, 0)
    assert len(llm.received) == 12 + 7


def test_nothing_is_sent_during_the_pause_that_a_rate_limit_asks_for(llm):
    times = []

    def limited(request):
        times.append(time.monotonic())
        return (429, {}, {"retry-after-ms": "200"}) if len(times) == 1 else llm.answer(request)

    llm.script = [limited] * 2
    ask(reviews(), llm)
    assert times[1] - times[0] >= 0.2


def test_calls_overlap_up_to_the_limit(llm):
    together, active, most = Barrier(3, timeout=30), set(), []

    def slow(request):
        active.add(id(request))
        together.wait()
        most.append(len(active))
        together.wait()
        active.remove(id(request))
        return llm.answer(request)

    llm.script = [llm.answer] + [slow] * 9
    ask(reviews(n=10), llm, concurrency=3)
    assert max(most) == 3


def test_an_answer_that_is_no_class_is_paid_but_no_vote_and_never_asked_again(llm):
    llm.script = [completion(""), completion(None), completion("I would rather not say.")]
    campaign = reviews(budget=1)
    ask(campaign, llm, **TOKENS)
    ask(campaign, llm)
    assert spend(campaign) == (9, pytest.approx(12 * 0.0015), 0)
    assert len(llm.received) == 12


def test_a_model_that_never_names_a_class_is_stopped(llm):
    llm.answer = lambda request: completion("Let me think")
    campaign = reviews(n=60)
    with pytest.raises(VotewiseError, match=r"20 items in a row.*Let me think.*max-tokens"):
        ask(campaign, llm, concurrency=1)
    assert spend(campaign) == (0, 20, 0)


@pytest.mark.parametrize("limits", [{"budget": 0.05}, {"budget": 9, "max_spend": 0.05}])
def test_the_cap_holds_when_calls_cost_far_more_than_was_expected(llm, limits):
    llm.answer = lambda request: completion("yes", (400, 20))
    campaign = reviews(n=40, budget=limits.pop("budget"))
    for _ in range(2):
        ask(campaign, llm, max_tokens=20, concurrency=8, **TOKENS, **limits)
    votes, spent, pending = spend(campaign)
    assert (spent, pending) == (pytest.approx(0.006 * len(llm.received)), 0)
    assert votes == len(llm.received) and 0.04 < spent <= 0.05
    assert campaign.spec.sources[1].price == 0.006


@pytest.mark.parametrize("reply", [completion("yes", None), completion("yes", (0, 0)), None])
def test_a_call_of_unknown_cost_counts_at_its_most(llm, reply):
    llm.script = [reply]
    campaign = reviews(n=2)
    ask(campaign, llm, input_price=0, output_price=1000, max_tokens=100)
    assert campaign.status().spent == pytest.approx(0.1 + 0.005 * (len(llm.received) - 1))


def test_options_that_the_server_refuses_are_left_out(llm):
    def fussy(request):
        if "max_tokens" in request.body:
            return 400, {"error": "'max_tokens' is not supported. Use 'max_completion_tokens'."}
        if "temperature" in request.body:
            return 400, {"error": "'temperature' does not support 0 with this model."}
        if "response_format" in request.body:
            return 422, {"error": "bad request"}
        return completion("yes")

    llm.answer = fussy
    campaign = reviews()
    ask(campaign, llm)
    assert spend(campaign) == (12, 12, 0) and len(llm.received) == 15
    assert set(llm.received[-1].body) == {"model", "messages", "seed", "max_completion_tokens"}


def test_items_that_always_fail_do_not_stop_the_others(llm):
    llm.answer = lambda r: (500, "crash") if text_of(r)[-1] in "37" else completion("no")
    campaign = reviews(strategy="random")
    assert "No answer came for 2 items" in ask(campaign, llm, concurrency=1, batch=12)[0]
    assert spend(campaign) == (10, 10, 0) and len(llm.received) == 10 + 2 * 4


def test_an_item_that_the_server_refuses_costs_nothing_and_holds_nothing_up(llm):
    llm.answer = lambda r: (400, "too long") if text_of(r).endswith(" 3") else completion("no")
    campaign = reviews()
    assert "No answer came for 1 item: 400 too long" in ask(campaign, llm)[0]
    assert spend(campaign) == (11, 11, 0)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((401, "who are you"), "No key was sent"),
        ((404, "no such model"), "ends in /v1"),
        ((429, {"error": {"code": "insufficient_quota"}}), "no credit left"),
        ((429, "daily limit", {"Retry-After": "7200"}), "pause of 120 minutes"),
        ((429, "later", {"Retry-After": "Thu, 01 Jan 2099 00:00:00 GMT"}), "asks for a pause"),
        ((500, "broken"), "keeps failing: 500 broken"),
        ((400, "never"), "No answer came for 9 items"),
    ],
)
def test_a_lasting_failure_keeps_the_votes_and_refunds_the_rest(llm, reply, message):
    llm.script, llm.answer = [completion("yes")] * 3, lambda request: reply
    campaign = reviews(strategy="random")
    with pytest.raises(VotewiseError, match=message):
        ask(campaign, llm)
        ask(campaign, llm)
    assert spend(campaign) == (3, 3, 0)


def test_the_environment_cannot_send_anything_elsewhere(llm, serve, monkeypatch):
    other = serve(ModelServer)
    for name in ("OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, f"{other.url}/v1")
    for name in ("OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Secret: private\nAuthorization: private")
    llm.script = [llm.answer, (307, "", {"Location": f"{other.url}/v1/chat/completions"})]
    with pytest.raises(VotewiseError, match="Redirects are not followed"):
        ask(reviews(), llm, concurrency=1)
    assert not other.received
    assert "private" not in str(llm.received) and "authorization" not in llm.received[0].headers


@pytest.mark.parametrize(
    "url", ["", " ", "localhost:80/v1", "ftp://127.0.0.1", "http://", "http://a:secret@127.0.0.1"]
)
def test_there_is_no_default_endpoint(url):
    campaign = reviews()
    with pytest.raises(InputError, match="such as http://localhost:8080/v1") as refusal:
        run(campaign, LanguageModel(url, "small"))
    assert "secret" not in str(refusal.value) and len(campaign.spec.sources) == 1


def test_only_the_text_is_sent_unless_columns_are_named(llm):
    items = reviews(n=2).items().assign(email="ann@example.com", gold="yes")
    campaign = Campaign(items, ["no", "yes"], 9, strategy="random")
    ask(campaign, llm)
    assert "example.com" not in str(llm.received)
    with pytest.raises(InputError, match="no column named 'gold'"):
        ask(campaign, llm, columns=["gold"])
