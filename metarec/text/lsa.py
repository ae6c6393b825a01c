"""A dense summary of free text, for the steps that need a table of a few numbers."""

import numpy as np
import pandas as pd
from sklearn.utils.extmath import randomized_svd

from metarec.tables.dataset import Dataset
from metarec.text.tfidf import tfidf

LSA_COMPONENTS = 60
_LEARNT_FROM = 5_000


def with_lsa_components(dataset: Dataset, components: int = LSA_COMPONENTS) -> pd.DataFrame:
    """Return the features, each text replaced by the main directions of its tf-idf.

    No label is used, and neither is the order of the rows.
    """
    if not dataset.texts:
        return dataset.features
    parts = [dataset.features.drop(columns=list(dataset.texts))]
    for name in dataset.texts:
        codes, texts = pd.factorize(dataset.features[name], sort=True)
        sample = texts[:: max(len(texts) // _LEARNT_FROM, 1)].to_series()
        words = tfidf(sample)
        learnt = words.fit_transform(sample)
        kept = max(min(components, len(sample) // 5, learnt.shape[1] - 1), 1)
        directions = randomized_svd(learnt, kept, random_state=0)[2]
        found = np.round(words.transform(texts) @ directions.T, 9)[codes]
        parts.append(pd.DataFrame(found, parts[0].index).add_prefix(f"{name}: theme "))
    return pd.concat(parts, axis="columns")
