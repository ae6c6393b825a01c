"""Write a short Python script that reproduces a checked score from the user's file.

Everything that came from the user goes in through ``repr``, and never into a comment.
"""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from sklearn.compose import ColumnTransformer

from metarec.classifiers.candidates import CLASSIFIERS
from metarec.tables.dataset import MAX_CATEGORIES
from metarec.training.results import Check
from metarec.training.tuning import Tuning

_ENCODER_IMPORTS = """\
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder, StandardScaler
"""
_ENCODER = f"""\
numbers = make_pipeline(
    SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True),
    StandardScaler(),
)
categories = OneHotEncoder(
    max_categories={MAX_CATEGORIES}, handle_unknown="infrequent_if_exist", sparse_output=False
)
plain = X.drop(columns=list(data.texts))
encoder = make_column_transformer(
    (numbers, list(plain.select_dtypes("number"))),
    (categories, list(plain.select_dtypes(exclude="number"))),
{{texts}})
"""
_SCRIPT = '''\
"""Reproduce the score that metarec found for {name}: {metric} {score:.4f}.

Run it where metarec is installed. If the table has moved, give its path as an argument.
"""

import sys

import numpy as np
from sklearn.pipeline import make_pipeline
{imports}
from metarec import Splitting, prepare, read_table, score_model

# Read the file, and set aside the columns and rows that would mislead a classifier.
path = sys.argv[1] if len(sys.argv) > 1 else {file!r}
table = read_table({reading})
splitting = Splitting({splitting})
data = splitting.sample(prepare({preparing}))
X, y = data.features, data.y

{encoder}classifier = {estimator}
model = make_pipeline({encoder_name}, classifier)

scores = []
for train, test in {splits}:
    model.fit(X.iloc[train], y[train])
    scores.append(score_model(model, X.iloc[test], y[test])[{metric!r}])
print(f"{metric}: {{np.nanmean(scores):.4f}}")
'''


def script(
    checked: Check,
    key: str,
    file: str | PurePath,
    reading: Mapping[str, Any],
    preparing: Mapping[str, Any],
    tuning: Tuning | None = None,
) -> str:
    """Return the script, given the options that `read_table` and `prepare` had.

    After tuning that changed the settings, it reproduces the score on the held-back rows.
    """
    tuned = tuning if tuning and tuning.settings else None
    candidate = CLASSIFIERS[key].tuned(tuned.settings if tuned else {})
    module, estimator = candidate.estimator.split(":")
    encoder_imports, encoder = _encoder(candidate.pipeline(checked.sample)["encode"])
    imports = encoder_imports + f"from {module} import {estimator}\n"
    call = (
        f"{estimator}(\n"
        + "".join(f"    {name}={value!r},\n" for name, value in candidate.params.items())
        + ")"
    )
    if candidate.needs_numbered_classes:
        imports += "from sklearn.ensemble import VotingClassifier\n"
        call += '\nclassifier = VotingClassifier([("booster", classifier)], voting="soft")'
    return _SCRIPT.format(
        name=candidate.name,
        metric=checked.metric,
        score=tuned.score if tuned else checked.fold_scores[key].mean(),
        imports="".join(sorted(set(imports.splitlines(keepends=True)))),
        file=str(file),
        reading=_arguments(["path"], reading),
        splitting=_arguments([], vars(checked.splitting)),
        preparing=_arguments(["table", repr(checked.sample.target)], preparing),
        encoder=encoder,
        encoder_name="encoder" if encoder else '"passthrough"',
        estimator=call,
        splits="[splitting.held_back(data)]" if tuned else "splitting.folds(data)",
    )


def _encoder(encoder: ColumnTransformer | str) -> tuple[str, str]:
    """Return the imports and the code that make this encoder."""
    if isinstance(encoder, str):
        return "", ""
    imports, texts = _ENCODER_IMPORTS, ""
    for _, vectoriser, column in encoder.transformers[2:]:
        imports += f"from {type(vectoriser).__module__} import {type(vectoriser).__name__}\n"
        texts += f"    ({vectoriser!r}, {column!r}),\n"
    if not encoder.sparse_threshold:
        texts += "    sparse_threshold=0,\n"
    return imports, _ENCODER.format(texts=texts)


def _arguments(first: list[str], options: Mapping[str, Any]) -> str:
    return ", ".join(
        first
        + [f"{name}={value!r}" for name, value in options.items() if value not in (None, [], {})]
    )
