"""Lexical chains as features (Jayarajan, Deodhare and Ravindran, 2008)."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import entr
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction import DictVectorizer
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from metarec.errors import InputError
from metarec.text.tfidf import MOST_WORDS, tfidf
from metarec.text.wordnet import is_english, senses

_SAMPLE = 500


class LexicalChains(TransformerMixin, BaseEstimator):
    """Describe each document by the chains of related nouns that matter in it, as 0 or 1.

    Every noun is given a WordNet sense, and nouns that share a synset form one chain. With p a
    chain's share of all the nouns, its significance is -p log2 p, and its utility for a document
    is that times the document's nouns in it. A document keeps the chains that reach half its
    mean utility over all chains. Text that is not English gets tf-idf instead.

    Parameters
    ----------
    max_features : keep only so many of the longest chains.

    Attributes
    ----------
    significance_ : of each chain, indexed by its synset.
    kept_ : marks the chains that some training document kept. They are the columns.
    fallback_ : the tf-idf vectoriser that stands in, or None.
    """

    def __init__(self, max_features: int | None = MOST_WORDS) -> None:
        self.max_features = max_features

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        """Build one set of chains for all the documents."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str], y: Any = None) -> sparse.csr_matrix:
        """Build the chains, and describe the same documents."""
        texts = _documents(X)
        english = is_english(texts[:: max(len(texts) // _SAMPLE, 1)])
        counted = [Counter(senses(text)) for text in texts] if english else []
        self.fallback_ = None
        if not any(counted):
            self.fallback_ = tfidf(pd.Series(texts, dtype="str"), self.max_features or MOST_WORDS)
            return self.fallback_.fit_transform(texts)

        self._counter = DictVectorizer()
        counts = self._counter.fit_transform(counted)
        lengths = np.ravel(counts.sum(axis=0))
        self.significance_ = pd.Series(
            entr(lengths / lengths.sum()) / np.log(2), self._counter.feature_names_
        )
        useful = self._useful(counts)
        self.kept_ = useful.getnnz(axis=0) > 0
        longest_first = np.argsort(-lengths * self.kept_, kind="stable")
        self.kept_[longest_first[self.max_features or len(lengths) :]] = False
        return useful[:, self.kept_]

    def transform(self, X: Iterable[str]) -> sparse.csr_matrix:
        """Return a row for each document, and a column for each chain."""
        check_is_fitted(self, "fallback_")
        texts = _documents(X)
        if self.fallback_ is not None:
            return self.fallback_.transform(texts)
        counts = self._counter.transform(Counter(senses(text)) for text in texts)
        return self._useful(counts)[:, self.kept_]

    def _useful(self, counts: sparse.csr_matrix) -> sparse.csr_matrix:
        useful = sparse.csr_matrix(counts, copy=True)
        useful.data *= self.significance_.to_numpy()[useful.indices]
        means = np.ravel(useful.sum(axis=1)) / useful.shape[1]
        useful.data = (useful.data >= np.repeat(means / 2, np.diff(useful.indptr))).astype(float)
        useful.eliminate_zeros()
        return useful


def _documents(X: Iterable[str]) -> list[str]:
    if isinstance(X, str) or getattr(X, "ndim", 1) != 1:
        raise InputError("Give one column of texts, such as a list or table['review'].")
    return ["" if pd.isna(text) else str(text) for text in X]
