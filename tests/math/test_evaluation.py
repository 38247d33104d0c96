import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import manifold, metrics, model_selection

import mlcore


def test_errors():
    assert mlcore.mse(np.uint8([0, 200]), np.uint8([[30], [160]])) == 1250
    assert mlcore.error_rate(list("abca"), list("abba")) == 0.25
    with pytest.raises(ValueError, match="lengths differ"):
        mlcore.mse([1, 2, 3], [1])


def test_folds_hold_each_row_once():
    folds = mlcore.split_into_folds(23, 5)
    assert sorted(np.concatenate(folds)) == list(range(23))
    assert [len(fold) for fold in folds] == [5, 5, 5, 4, 4]
    with pytest.raises(ValueError, match="at most 3"):
        mlcore.split_into_folds(3, 5)


@pytest.mark.parametrize(
    ("model", "data", "metric"),
    [
        (mlcore.PolynomialRegression(), mlcore.noisy_sine(40), metrics.mean_squared_error),
        (mlcore.CellClassifier(), mlcore.three_classes(40), metrics.zero_one_loss),
    ],
)
def test_cross_validation_agrees_with_scikit_learn(model, data, metric):
    splits = [(np.delete(np.arange(40), fold), fold) for fold in mlcore.split_into_folds(40)]
    scoring = metrics.make_scorer(metric)
    expected = model_selection.cross_val_score(model, *data, cv=splits, scoring=scoring)
    assert_allclose(mlcore.cross_validation_errors(model, *data), expected)
    assert not hasattr(model, "n_features_in_")


@pytest.mark.parametrize(("n", "D", "k"), [(50, 3, 5), (2100, 20, 12)])
def test_trustworthiness_agrees_with_scikit_learn(n, D, k):
    X = np.random.default_rng(0).normal(size=(n, D))
    expected = manifold.trustworthiness(X, X[:, :2], n_neighbors=k)
    assert mlcore.trustworthiness(X, X[:, :2], k) == pytest.approx(expected, abs=1e-12)


def test_data_with_ties_and_twins_are_a_perfect_map_of_themselves():
    X = np.argwhere(np.ones((5, 5))).repeat(2, axis=0)
    assert mlcore.trustworthiness(X, X, 4) == 1


def test_trustworthiness_limits(G):
    with pytest.raises(ValueError, match="at most 19"):
        mlcore.trustworthiness(G, G, 20)
    with pytest.raises(ValueError, match=r"10,000 rows.*sample"):
        mlcore.trustworthiness(np.zeros((200_000, 3)), np.zeros((200_000, 2)))


def test_coordinate_recovery(G):
    assert_allclose(mlcore.coordinate_recovery(G[:, :2], G[:, :2] @ [[1, 5], [-2, 3]] + 7), 1)
    assert_allclose(mlcore.coordinate_recovery(G, G[:, :1]), np.corrcoef(G.T)[0] ** 2)
