"""Choose among checked classifiers. Scores are signed here, so that more is better."""

import pandas as pd

_SAME_SCORE, _SAME_LOSS = 0.0005, 1.001
_CLEARLY_WORSE_AUC, _ENOUGH_SKILL = 0.03, 0.75


def can_rank(aucs: pd.Series) -> pd.Series:
    """Mark those whose AUC is not far behind the best, however well their labels scored."""
    behind = aucs.max() - aucs > _CLEARLY_WORSE_AUC
    return ~(behind & (aucs - 0.5 < _ENOUGH_SKILL * (aucs.max() - 0.5)))


def is_as_good(key: str, blend: str, scores: pd.DataFrame, log_losses: pd.DataFrame) -> bool:
    """Tell whether one classifier is as good as the blend, in the score and in log loss.

    Of several, one will match the blend by luck, so its loss is also judged after choosing.
    """
    loss = max(log_losses[key].mean(), -score_after_choosing(-log_losses.drop(columns=blend)))
    return bool(
        scores[key].mean() >= scores[blend].mean() - _SAME_SCORE
        and loss <= _SAME_LOSS * log_losses[blend].mean()
    )


def score_after_choosing(scores: pd.DataFrame) -> float:
    """Score each fold (a row) with the classifier that did best on the other folds.

    The winner's own mean is too good, since luck helped to make it the winner. In a near tie
    this method picks each fold's loser, so the result is never put below the worst classifier's.
    """
    others = scores.fillna(0).rsub(scores.sum())
    chosen = others.ge(others.max(axis=1) - 1e-12, axis=0)
    return float(max(scores.where(chosen).mean(axis=1).mean(), scores.mean().min()))
