"""Tf-idf against lexical chains: on three tables, and in the paper's newsgroup experiment.

python benchmarks/free_text.py FOLDER    # with text/*.csv and newsgroups3.parquet
"""

import re
import sys
import time
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import snowballstemmer
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

import metarec
from metarec.classifiers.validation import cross_validate

folder = Path(sys.argv[1])
for file in sorted((folder / "text").glob("*.csv")):
    table = metarec.read_table(file)
    for text_as in ("tfidf", "chains"):
        dataset = metarec.prepare(table, "target", text_as=text_as).without_duplicates()
        folds = cross_validate(metarec.CLASSIFIERS["logistic"], dataset)
        print(
            f"{file.name}, logistic on {text_as}: {folds.accuracy.mean():.3f} in "
            f"{folds.cpu_seconds.sum():.1f} s"
        )

stem = cache(snowballstemmer.stemmer("porter").stemWord)
words = TfidfVectorizer(stop_words="english", token_pattern="[a-z]{2,}").build_analyzer()
for group, posts in pd.read_parquet(folder / "newsgroups3.parquet").groupby("group"):
    threads = [re.sub(r"^(\s*re(\[\d+\])?:)*", "", s.lower()).strip() for s in posts.subject]
    for name, vectoriser in (
        ("stemmed tf-idf", TfidfVectorizer(analyzer=lambda text: [*map(stem, words(text))])),
        ("chains", metarec.LexicalChains(max_features=None)),
    ):
        started = time.process_time()
        X = normalize(vectoriser.fit_transform(posts.body))
        represented, misplaced = time.process_time(), []
        for seed in range(3):
            clusters = KMeans(len(set(threads)), random_state=seed).fit_predict(X)
            misplaced.append(1 - pd.crosstab(clusters, threads).max(axis=1).sum() / len(posts))
        print(
            f"{group} ({len(set(threads))} threads), {name}: {np.mean(misplaced):.3f} misplaced, "
            f"{X.shape[1]:,} columns, {represented - started:.1f} s to represent and "
            f"{(time.process_time() - represented) / 3:.1f} s to cluster"
        )
