"""The mathematics of the course, in NumPy and SciPy, written to be read.

Models follow scikit-learn's conventions. Figures, sliders and exercises are in `mlcore.classroom`.
"""

from mlcore.datasets.generators import noisy_sine, swiss_roll, three_classes, wavy_classes
from mlcore.datasets.mnist import load_mnist
from mlcore.decomposition.pca import PCA
from mlcore.decomposition.scaling import standardize
from mlcore.evaluation.bias_variance import bias_variance, bundle_of_fits
from mlcore.evaluation.embedding import coordinate_recovery, trustworthiness
from mlcore.evaluation.errors import error_rate, mse
from mlcore.evaluation.validation import cross_validation_errors, split_into_folds
from mlcore.geometry import (
    ball_volume,
    cell_count,
    empty_share,
    gaussian_radius,
    gaussian_radius_density,
    log_ball_volume,
    shell_share,
)
from mlcore.manifold.classical_mds import ClassicalMDS
from mlcore.manifold.isomap import Isomap
from mlcore.manifold.lle import LocallyLinearEmbedding
from mlcore.numerics.logits import cross_entropy, softmax
from mlcore.supervised.cells import CellClassifier
from mlcore.supervised.gaussian import GaussianClassifier
from mlcore.supervised.kernel_regression import KernelRegression
from mlcore.supervised.lasso import Lasso
from mlcore.supervised.least_squares import LinearRegression
from mlcore.supervised.neighbors import KNeighborsClassifier, KNeighborsRegressor
from mlcore.supervised.neural import NeuralClassifier
from mlcore.supervised.polynomial import PolynomialRegression
from mlcore.supervised.ridge import Ridge
from mlcore.supervised.softmax import SoftmaxRegression
from mlcore.supervised.svm import KernelSVM

__all__ = [
    "PCA",
    "CellClassifier",
    "ClassicalMDS",
    "GaussianClassifier",
    "Isomap",
    "KNeighborsClassifier",
    "KNeighborsRegressor",
    "KernelRegression",
    "KernelSVM",
    "Lasso",
    "LinearRegression",
    "LocallyLinearEmbedding",
    "NeuralClassifier",
    "PolynomialRegression",
    "Ridge",
    "SoftmaxRegression",
    "ball_volume",
    "bias_variance",
    "bundle_of_fits",
    "cell_count",
    "coordinate_recovery",
    "cross_entropy",
    "cross_validation_errors",
    "empty_share",
    "error_rate",
    "gaussian_radius",
    "gaussian_radius_density",
    "load_mnist",
    "log_ball_volume",
    "mse",
    "noisy_sine",
    "shell_share",
    "softmax",
    "split_into_folds",
    "standardize",
    "swiss_roll",
    "three_classes",
    "trustworthiness",
    "wavy_classes",
]
