"""The mathematics of the course, in NumPy and SciPy, written to be read.

Models follow scikit-learn's conventions. Figures, sliders and exercises are in `mlcore.classroom`.
"""

from mlcore.datasets.generators import noisy_sine, swiss_roll, three_classes, wavy_classes
from mlcore.datasets.mnist import load_mnist
from mlcore.decomposition.pca import PCA
from mlcore.decomposition.scaling import standardize
from mlcore.evaluation.embedding import coordinate_recovery, trustworthiness
from mlcore.evaluation.errors import error_rate, mse
from mlcore.evaluation.validation import cross_validation_errors, split_into_folds
from mlcore.geometry import cell_count, empty_share
from mlcore.manifold.classical_mds import ClassicalMDS
from mlcore.manifold.isomap import Isomap
from mlcore.manifold.lle import LocallyLinearEmbedding
from mlcore.supervised.cells import CellClassifier
from mlcore.supervised.polynomial import PolynomialRegression

__all__ = [
    "PCA",
    "CellClassifier",
    "ClassicalMDS",
    "Isomap",
    "LocallyLinearEmbedding",
    "PolynomialRegression",
    "cell_count",
    "coordinate_recovery",
    "cross_validation_errors",
    "empty_share",
    "error_rate",
    "load_mnist",
    "mse",
    "noisy_sine",
    "split_into_folds",
    "standardize",
    "swiss_roll",
    "three_classes",
    "trustworthiness",
    "wavy_classes",
]
