"""Run the connector against a real OpenAI-compatible server, on some items of a pool.

    python benchmarks/sources_language_model.py POOL URL MODEL "INSTRUCTIONS" --classes no,yes

`--classes` gives the model words for the pool's classes, in their sorted order.
"""

import argparse

import numpy as np

import votewise
from votewise.simulation.loading import load_dataset


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("pool", "url", "model", "instructions"):
        parser.add_argument(name)
    parser.add_argument("--classes", required=True, type=lambda names: names.split(","))
    parser.add_argument("--items", type=int, default=40)
    given = parser.parse_args()

    pool = load_dataset(given.pool)
    rows = np.random.default_rng(0).choice(len(pool), given.items, replace=False)
    items = pool.items.iloc[rows]
    gold = dict(zip(items["item"], np.array(given.classes)[pool.gold[rows]], strict=True))
    campaign = votewise.Campaign(
        items, given.classes, budget=1, features="tfidf", instructions=given.instructions
    )
    model = votewise.LanguageModel(
        given.url, given.model, input_price=1, output_price=4, max_tokens=16, concurrency=1
    )
    for attempt in ("First run", "Second run"):
        before = len(campaign.journal.current().records["called"])
        reasons = votewise.run(campaign, model, report=print)
        calls = campaign.journal.current().records["called"][before:]
        tokens = np.sum([(0, 0), *(call.data["tokens"] or (0, 0) for call in calls)], axis=0)
        print(f"{attempt}: {len(calls)} calls; tokens in and out: {tokens}. {reasons[0]}")
    votes = campaign.votes()
    right = (votes["label"] == votes["item"].map(gold)).sum()
    print(f"{len(votes)} votes, {right} of them right; {campaign.status().spent} spent.")


if __name__ == "__main__":
    main()
