"""Maps follow rotation, translation, scale and row order as the mathematics says."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ortho_group

from mlcore import PCA, ClassicalMDS, Isomap, LocallyLinearEmbedding
from tests.math.helpers import assert_same_up_to_sign


@pytest.mark.parametrize(
    ("model", "power"),
    [(PCA(2), 1), (ClassicalMDS(), 1), (Isomap(), 1), (LocallyLinearEmbedding(), 0)],
)
@given(
    seed=st.integers(0, 10**6),
    shape=st.sampled_from([(40, 3), (40, 20), (250, 4)]),
    scale=st.sampled_from([1e-9, 1e-6, 1.0, 1e6]),
    offset=st.floats(-1e5, 1e5),
)
def test_a_moved_turned_scaled_and_shuffled_cloud_has_the_same_map(
    model, power, seed, shape, scale, offset
):
    rng = np.random.default_rng(seed)
    X = rng.uniform(size=shape) * np.linspace(3, 1, shape[1])
    order, rotation = rng.permutation(len(X)), ortho_group.rvs(shape[1], random_state=rng)
    moved = model.fit_transform((X[order] @ rotation + offset) * scale)
    assert_same_up_to_sign(moved / scale**power, model.fit_transform(X)[order], atol=1e-4)
