"""The scikit-learn estimator."""

from __future__ import annotations

from numbers import Integral
from typing import Any

import numpy as np
from joblib import cpu_count
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_random_state, column_or_1d

from ._answers import Answer
from ._errors import InputError, UsageError
from ._graphs import Graphs, read_dataset
from ._labels import class_name, class_names
from ._learning import Rule, learn
from ._model import Model
from ._options import Names, Path, whole_number


class ClaretClassifier(ClassifierMixin, TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc, call-arg]
    """Classifies attributed graphs, and turns them into sparse counts for other estimators.

    Parameters
    ----------
    rule : {"auto", "sum", "weighted"}, default="auto"
        How counts become classes. "auto" takes whichever does better on held-out patterns.
    p0 : float, default=None
        Fixes CLARET-2's P0 instead of choosing it.
    invariant : str or list of str, default=None
        Motions that must not change the class: "rotation", "scale", "mirror".
    ignore : str or list of str, default=None
        Attributes to leave out. "pos" stands for x, y and z.
    class_from : str, default="class"
        The attribute of a graph that holds its class, where no `y` is given.
    random_state : int, RandomState or None, default=0
        The seed of the random partitions.
    n_jobs : int, default=-1
        Threads: -1 is all cores, -2 all but one, and None one. Results do not depend on it.

    Attributes
    ----------
    classes_ : ndarray
        The sorted labels, of the type that `y` had.
    model_ : claret.Model
        `model_.save(path)` writes a file for the claret command.
    """

    def __init__(
        self,
        *,
        rule: Rule = "auto",
        p0: float | None = None,
        invariant: Names | None = None,
        ignore: Names | None = None,
        class_from: str = "class",
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self.rule = rule
        self.p0 = p0
        self.invariant = invariant
        self.ignore = ignore
        self.class_from = class_from
        self.random_state = random_state
        self.n_jobs = n_jobs

    @classmethod
    def from_model(cls, model: Model | Path) -> ClaretClassifier:
        """A fitted classifier from a model or its file. It has text labels and default parameters."""
        return cls()._adopt(model if isinstance(model, Model) else Model.open(model), None)

    def fit(self, X: Graphs, y: ArrayLike | None = None) -> ClaretClassifier:
        """Without `y`, it learns the graphs' own classes."""
        model, labels = self._learn(X, y)
        if not model.classes:
            raise InputError(
                f"{type(self).__name__} requires y to be passed, but the target y is None and no graph has "
                f"an attribute {self.class_from!r}; to match without classes, use claret.learn"
            )
        return self._adopt(model, labels)

    def predict_proba(self, X: Graphs) -> NDArray[np.float64]:
        """A row for each pattern and a column for each of `classes_`."""
        check_is_fitted(self)
        return self.model_.probabilities(X, threads=self._threads())[:, self._columns]

    def predict(self, X: Graphs) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def score(self, X: Graphs, y: ArrayLike | None = None, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy. Without `y`, against the graphs' own classes."""
        check_is_fitted(self)
        if y is not None:
            return float(super().score(X, y, sample_weight))
        patterns, own = read_dataset(X, class_from=self.class_from, model=self.model_)
        right = [class_name(label) == name for label, name in zip(self.predict(patterns), own, strict=True)]
        return float(np.average(right, weights=None if sample_weight is None else np.asarray(sample_weight)))

    def transform(self, X: Graphs) -> csr_matrix:
        """How many chains of each pattern (row) lie in each partition (column)."""
        check_is_fitted(self)
        return self.model_.counts(X, threads=self._threads())

    def fit_transform(self, X: Graphs, y: ArrayLike | None = None) -> csr_matrix:
        """It needs no classes, so that the counts can feed a clustering."""
        graphs = list(X) if hasattr(X, "__next__") else X  # an iterator could not be read twice
        return self._adopt(*self._learn(graphs, y)).transform(graphs)

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[np.object_]:
        """Each column of `transform` in words, after its number, which keeps the names distinct."""
        check_is_fitted(self)
        return np.array(
            [f"{column}: {words}" for column, words in enumerate(self.model_.describe())], dtype=object
        )

    def match(self, X: Graphs, top: int = 1) -> list[Answer]:
        """For each pattern, the `top` most probable learned ones, with mappings."""
        check_is_fitted(self)
        return self.model_.match(X, top=top, threads=self._threads())

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.one_d_array, tags.input_tags.two_d_array = True, False
        tags.input_tags.dict = tags.input_tags.string = tags.input_tags.allow_nan = True
        tags.target_tags.required = False
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _learn(self, X: Graphs, y: ArrayLike | None) -> tuple[Model, NDArray[Any] | None]:
        labels = None
        if y is not None:
            labels = column_or_1d(y, warn=True)
            class_names(np.asarray(y, dtype=object))  # among text, NumPy has made "nan" of a missing label
            check_classification_targets(labels)
        if isinstance(self.random_state, Integral):
            seed = whole_number("random_state", int(self.random_state))
        else:
            seed = int(check_random_state(self.random_state).randint(2**31))
        model = learn(
            X,
            labels,
            rule=self.rule,
            p0=self.p0,
            invariant=self.invariant,
            ignore=self.ignore,
            seed=seed,
            class_from=self.class_from,
            threads=self._threads(),
        )
        return model, labels

    def _threads(self) -> int | None:
        if self.n_jobs == -1:
            return None
        if self.n_jobs is None:
            return 1
        if not isinstance(self.n_jobs, Integral) or self.n_jobs == 0:
            raise UsageError(f"n_jobs must be None or a whole number other than 0, not {self.n_jobs!r}")
        return max(1, int(cpu_count()) + 1 + self.n_jobs) if self.n_jobs < 0 else self.n_jobs

    def _adopt(self, model: Model, labels: NDArray[Any] | None) -> ClaretClassifier:
        self.model_ = model
        self.classes_ = np.array(model.classes) if labels is None else np.unique(labels)
        # The model sorts classes as text, where 10 comes before 2.
        column_of = {name: column for column, name in enumerate(model.classes)}
        self._columns = [column_of[class_name(label)] for label in self.classes_]
        return self
