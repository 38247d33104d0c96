import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mlcore import CellClassifier, cell_count, empty_share, three_classes


def test_votes_are_a_histogram_of_each_class():
    X, y = three_classes(200, 3)
    centres = (np.argwhere(np.ones((4, 4, 4))) + 0.5) / 4
    counts = [np.histogramdd(X[y == k], 4, [(0, 1)] * 3)[0].ravel() for k in range(3)]
    assert_array_equal(CellClassifier(4, (0, 1)).fit(X, y).votes(centres).T, counts)


def test_ties_empty_cells_and_points_beyond_the_grid():
    model = CellClassifier(3).fit([[0], [0.5], [2.5], [2.6], [3]], list("abbbc"))
    assert list(model.predict([[0.2], [1.5], [-1e50], [1e50]])) == list("bbbb")
    assert_allclose(
        model.predict_proba([[-9], [1.5], [9]]), [[0.5, 0.5, 0], [0.2, 0.6, 0.2], [0, 2 / 3, 1 / 3]]
    )


def test_a_constant_feature_changes_nothing():
    X, y = three_classes(100)
    padded = CellClassifier().fit(np.c_[X, np.full(100, 0.1)], y)
    assert_array_equal(padded.votes(np.c_[X, np.ones(100)]), CellClassifier().fit(X, y).votes(X))


def test_memory_follows_the_samples_and_far_features_still_count():
    X = np.zeros((2, 200))
    X[1, -1] = 1
    assert CellClassifier(4, (0, 1)).fit(X, [0, 1]).score(X, [0, 1]) == 1
    X, y = three_classes(1000, 50)
    tracemalloc.start()
    CellClassifier().fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * X.nbytes


def test_cell_count_is_exact_for_numpy_integers():
    assert cell_count(np.int64(3), np.int64(50)) == 717897987691852588770249


def test_empty_share_matches_a_simulation():
    cells = np.random.default_rng(0).integers(27, size=(4000, 40))
    simulated = np.mean([1 - len(set(sample)) / 27 for sample in cells])
    assert empty_share(40, 3, 3) == pytest.approx(simulated, abs=0.004)


def test_empty_share_at_the_extremes():
    assert empty_share(3**50, 3, 50) == pytest.approx(np.exp(-1))
    assert [empty_share(5, 3, 1000), empty_share(0, 1, 2), empty_share(5, 1, 2)] == [1, 1, 0]
