import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist, pdist
from scipy.stats import spearmanr
from sklearn import manifold

from mlcore import PCA, ClassicalMDS, Isomap, LocallyLinearEmbedding, swiss_roll
from tests.math.helpers import assert_same_up_to_sign

GRAPH_METHODS = [Isomap, LocallyLinearEmbedding]


@pytest.mark.parametrize("n", [80, 400])
def test_classical_mds_is_pca_and_agrees_with_scikit_learn(n):
    X = swiss_roll(n)[0]
    ours, theirs = ClassicalMDS().fit(X), manifold.ClassicalMDS().fit(X)
    assert_same_up_to_sign(ours.embedding_, theirs.embedding_)
    assert_same_up_to_sign(ours.embedding_, PCA(2).fit_transform(X))
    assert_allclose(ours.eigenvalues_, theirs.eigenvalues_)
    table = ClassicalMDS(metric="precomputed").fit(cdist(X, X))
    assert_allclose(table.embedding_, ours.embedding_, atol=1e-8)


def test_classical_mds_finds_both_of_two_equal_eigenvalues():
    square = np.argwhere(np.ones((20, 20)))
    assert_allclose(pdist(ClassicalMDS().fit_transform(square)), pdist(square))


def test_a_non_euclidean_table_is_reported():
    with pytest.warns(UserWarning, match=r"not Euclidean.*-0.833"):
        mds = ClassicalMDS(3, "precomputed").fit([[0, 1, 3], [1, 0, 1], [3, 1, 0]])
    assert mds.smallest_eigenvalue_ == pytest.approx(-5 / 6)
    assert_allclose(mds.eigenvalues_, [4.5, 0, -5 / 6])
    assert_allclose(mds.embedding_, [[1.5, 0, 0], [0, 0, 0], [-1.5, 0, 0]], atol=1e-12)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ([[0, 1, 2], [1, 0, 2]], "square"),
        ([[0, 1], [2, 0]], "symmetric"),
        ([[0, -1], [-1, 0]], "negative"),
        ([[1, 0.2], [0.2, 1]], "diagonal"),
    ],
)
def test_what_is_not_a_table_of_distances(table, cause):
    with pytest.raises(ValueError, match=cause):
        ClassicalMDS(metric="precomputed").fit(table)


@pytest.mark.parametrize("n", [150, 600])
def test_isomap_agrees_with_scikit_learn(n):
    X, new = np.split(swiss_roll(n + 20)[0], [n])
    ours, theirs = Isomap(10).fit(X), manifold.Isomap(n_neighbors=10).fit(X)
    assert_allclose(ours.dist_matrix_, theirs.dist_matrix_)
    assert_same_up_to_sign(ours.embedding_, theirs.embedding_, atol=1e-6)
    assert_same_up_to_sign(ours.transform(new), theirs.transform(new), atol=1e-6)


@pytest.mark.parametrize("n", [150, 600])
def test_lle_agrees_with_scikit_learn(n):
    X, new = np.split(swiss_roll(n + 20)[0], [n])
    ours = LocallyLinearEmbedding(10).fit(X)
    theirs = manifold.LocallyLinearEmbedding(n_neighbors=10, eigen_solver="dense").fit(X)
    assert_same_up_to_sign(ours.embedding_ / n**0.5, theirs.embedding_, atol=1e-5)
    assert_same_up_to_sign(ours.transform(new) / n**0.5, theirs.transform(new), atol=1e-5)
    assert ours.reconstruction_error_ == pytest.approx(theirs.reconstruction_error_, rel=1e-4)
    assert_allclose(ours.weights_.sum(axis=1), 1)


@pytest.mark.parametrize("model", [Isomap(), Isomap(n_landmarks=50), LocallyLinearEmbedding()])
@pytest.mark.parametrize("seed", range(3))
def test_the_roll_is_unrolled(model, seed):
    X, sheet = swiss_roll(1500, random_state=seed)
    assert abs(spearmanr(model.fit_transform(X)[:, 0], sheet[:, 0]).statistic) > 0.99


def test_a_few_landmarks_locate_flat_data_exactly(G):
    flat = G[:, :2] @ [[0.6, 0, 0.8], [0, 1, 0]]
    assert_allclose(pdist(Isomap(39, n_landmarks=4).fit_transform(flat)), pdist(flat))


def test_landmarks_need_no_n_by_n_memory():
    X, sheet = swiss_roll(30_000)
    tracemalloc.start()
    Z = Isomap(n_landmarks=30).fit_transform(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6
    assert abs(spearmanr(Z[:, 0], sheet[:, 0]).statistic) > 0.99


@pytest.mark.parametrize("method", GRAPH_METHODS)
def test_a_disconnected_graph_is_refused(method):
    with pytest.raises(ValueError, match=r"2 pieces.*Raise n_neighbors"):
        method(2).fit(np.r_[0:5, 100:105][:, None])


def test_twins_are_at_geodesic_zero():
    isomap = Isomap(2).fit(np.c_[[0.0, 0, 1, 2]])
    assert_allclose(isomap.dist_matrix_[0], [0, 0, 1, 2])
    assert_allclose(isomap.embedding_, np.c_[[-0.75, -0.75, 0.25, 1.25], np.zeros(4)])


@pytest.mark.parametrize("method", [ClassicalMDS, *GRAPH_METHODS])
@pytest.mark.parametrize("n", [20, 300])
def test_identical_rows_give_a_finite_map(method, n):
    assert np.isfinite(method().fit_transform(np.ones((n, 3)))).all()


def test_lle_warns_of_collapse_and_still_meets_its_constraints():
    X = np.c_[[0, 0.1, 0.2, 5, 5.1, 5.2, 2.6]]  # two closed groups, and a point that joins them
    with pytest.warns(UserWarning, match="2 groups"):
        Z = LocallyLinearEmbedding(2).fit_transform(X)
    assert_allclose(Z.mean(axis=0), 0, atol=1e-10)
    assert_allclose(Z.T @ Z / 7, np.eye(2), atol=1e-10)


@pytest.mark.parametrize(
    ("model", "advice"),
    [
        (ClassicalMDS(), "10,000 rows.*PCA"),
        (Isomap(), "10,000 rows.*n_landmarks"),
        (Isomap(n_landmarks=5000), "at most 500"),
    ],
)
def test_too_many_rows_are_refused(model, advice):
    with pytest.raises(ValueError, match=advice):
        model.fit(np.zeros((200_000, 3)))
