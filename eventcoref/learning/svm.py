"""Train a linear SVM with scikit-learn."""

import warnings
from collections.abc import Sequence

import numpy as np

from eventcoref.learning.features import Keys
from eventcoref.learning.index import KeyIndex
from eventcoref.learning.linear import LinearModel

_STEP = 1 / 512


def fit_svm(
    keys: Keys,
    labels: Sequence[str],
    *,
    seed: int,
    cost: float = 0.1,
    min_count: int = 2,
    negligible: float = 0.004,
    joint: bool = False,
) -> LinearModel:
    """Learn a score for each label. `joint` is Crammer and Singer's multiclass SVM, not one against the rest.

    With two labels, the second's score is the SVM's decision value and the first's is 0.
    """
    from scipy.sparse import csr_matrix
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    names = sorted(set(labels))
    index = KeyIndex.of_frequent(keys, min_count)
    weights, bias = np.zeros((len(index), len(names)), np.float32), np.zeros(len(names))
    if len(names) > 1 and len(index):
        rows = index.find(np.ascontiguousarray(keys.T))
        columns = rows[rows > 0] - 1
        pointers = np.concatenate([[0], np.count_nonzero(rows, axis=1).cumsum()]).astype(np.int32)
        matrix = csr_matrix((np.ones(len(columns)), columns, pointers), shape=(len(rows), len(index)))
        matrix.sum_duplicates()
        strategy = "crammer_singer" if joint and len(names) > 2 else "ovr"
        svm = LinearSVC(C=cost, dual=True, tol=0.1, max_iter=200, multi_class=strategy, random_state=seed)
        number = {name: position for position, name in enumerate(names)}
        with warnings.catch_warnings():
            # The last iterations change no prediction, and many labels with few examples is the normal case.
            warnings.simplefilter("ignore", ConvergenceWarning)
            warnings.filterwarnings("ignore", "The number of unique classes")
            svm.fit(matrix, np.array([number[label] for label in labels]))
        weights[:, -len(svm.coef_) :] = svm.coef_.T
        bias[-len(svm.coef_) :] = svm.intercept_
    return LinearModel.rounded(names, index.keys, weights, bias, _STEP, negligible)
