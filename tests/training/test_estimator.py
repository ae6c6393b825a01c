import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from metarec import RecommendedClassifier, TableWarning


@pytest.mark.filterwarnings("ignore::metarec.TableWarning")
@parametrize_with_checks([RecommendedClassifier()])
def test_recommended_classifier_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


def test_recommended_classifier_in_a_pipeline_and_on_a_raw_table(loans):
    y, numbers = loans.outcome, loans[["income", "age"]]

    assert (
        cross_val_score(
            make_pipeline(StandardScaler(), RecommendedClassifier()), numbers, y, cv=2
        ).mean()
        > 0.6
    )
    with pytest.warns(TableWarning, match="copy of the column to predict"):
        model = RecommendedClassifier().fit(loans.assign(outcome=y.str.upper()), y)
    assert "outcome" not in model.model_.cleaner.kinds_
    assert model.classifier_ == model.ranking_.classifier[0]
