import numpy as np
from support.views import asked, campaign_of

CROSS = np.array([[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]], float)
FOUR_CROSSES = np.vstack([CROSS + corner for corner in ([0, 0], [50, 0], [0, 50], [50, 50])])


def test_it_takes_the_centre_of_each_cluster_before_any_vote():
    campaign = campaign_of(FOUR_CROSSES, [], "cluster", n_classes=2)
    assert sorted(asked(campaign, 4)) == [0, 5, 10, 15]


def test_it_leaves_covered_ground_alone():
    campaign = campaign_of(FOUR_CROSSES, [0], "cluster", n_classes=2)
    assert sorted(asked(campaign, 3)) == [5, 10, 15]


def test_identical_items_still_fill_the_batch():
    campaign = campaign_of(np.ones((10, 3)), [], "cluster", n_classes=2)
    assert len(set(asked(campaign, 4))) == 4
