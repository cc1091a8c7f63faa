import pytest
from support.views import blobs, campaign_of

from votewise import InputError


@pytest.mark.parametrize(
    ("strategy", "options", "message"),
    [
        ("quire", {"gamma": 0}, "gamma must be a number above 0, not 0"),
        ("quire", {"penalty": "1"}, "penalty must be a number above 0"),
        ("committee", {"members": 2.5}, "members must be a whole number of at least 2"),
        ("iwal", {"floor": float("nan")}, "floor must be a number between 0 and 1"),
        ("error-reduction", {"loss": "0/1"}, "Choose from: log, zero-one"),
        ("comb", {"portfolio": "quire"}, "portfolio must be a list"),
        ("deal", {"portfolio": []}, "portfolio must be a list"),
        ("albl", {"portfolio": ["margin", "qiure"]}, "Did you mean 'quire'"),
        ("lsa", {"experience": [0.1, 0.2]}, "experience must be a mapping"),
    ],
)
def test_a_bad_option_is_refused_before_any_vote_is_bought(strategy, options, message):
    with pytest.raises(InputError, match=message):
        campaign_of(blobs()[0], [0, 1], strategy, strategy_options=options)
