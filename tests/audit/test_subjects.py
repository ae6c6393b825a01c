import numpy as np
import pandas as pd
import pytest

from metarec.audit.auditing import audit, find_subject, with_grouped_trials
from metarec.features.profile import profile_of
from metarec.tables.preparing import prepare

NAMES = {
    "text": lambda who: [f"P-{n}" for n in who],
    "numbered in turn": lambda who: who + 1,
    "long numbers": lambda who: who * 7_919_993 % 10**8,
}


def patients(sizes, name=NAMES["text"], seed=0):
    """Each patient has an age, near-equal measurements, and a label that nothing predicts."""
    random = np.random.default_rng(seed)
    who = np.repeat(np.arange(len(sizes)), sizes)
    own = random.normal(size=(len(sizes), 3))[who] + random.normal(0, 0.1, (len(who), 3))
    table = pd.DataFrame(own, columns=["a", "b", "c"]).assign(
        age=random.uniform(20, 80, len(sizes))[who], x=name(who), ill=who < len(sizes) / 2
    )
    return table.sample(frac=1, random_state=seed)


def shops(rows=2_000, name=NAMES["text"]):
    random = np.random.default_rng(0)
    shop, price = random.integers(40, size=rows), random.normal(size=rows)
    risk = random.normal(0, 1.3, 40)[shop] + price + random.logistic(size=rows)
    return pd.DataFrame({"x": name(shop), "price": price, "returned": risk > 0})


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("sizes", [[6] * 120, [1, 2, 3, 9] * 30, [1, 1, 1, 2] * 100, [150] * 14])
def test_a_subject_is_found_by_content_and_not_the_age_that_tags_it(name, sizes):
    assert find_subject(prepare(patients(sizes, NAMES[name]), "ill")) == "x"


def test_grouping_is_said_measured_both_ways_and_can_be_overruled():
    dataset = prepare(patients([6] * 120), "ill")

    found = audit(dataset)

    [question] = found.questions
    same, new = question.answers
    assert found.validation == {"group": "x", "time": None}
    assert same.score > 0.95 and new.score < 0.65 and new.in_use
    assert "not used to predict" in found.findings[0].message
    for answer, group in ((same, None), (new, "x")):
        answered = audit(dataset, **answer.options)
        assert answered.splitting.group == group
        assert not answered.questions
    assert audit(dataset, keep=["x"]).splitting.group is None


def test_columns_that_only_tag_the_subjects_are_no_leaks():
    dataset = prepare(patients([20] * 40), "ill")

    found = audit(dataset)

    assert "suspicious" in [finding.kind for finding in dataset.findings]
    shown = found.unanswered(dataset.findings) + found.findings
    assert [finding.kind for finding in shown] == ["grouped"]


def test_customers_of_whom_a_few_order_very_often():
    random = np.random.default_rng(0)
    who = np.repeat(np.arange(150), random.lognormal(2.2, 1.3, 150).astype(int) + 1)
    left = random.random(150) < 0.3
    table = pd.DataFrame({"x": who, "amount": random.random(len(who)), "left": left[who]})

    assert find_subject(prepare(table, "left")) == "x"


def test_a_subject_is_found_among_many_rounded_numbers():
    table = patients([4] * 50, NAMES["long numbers"])
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 300)).round(1))

    assert find_subject(prepare(noise.join(table), "ill")) == "x"


def test_a_subject_that_was_set_aside_still_counts():
    dataset = prepare(patients([2] * 100), "ill", leave_out=["x"])

    assert find_subject(dataset) == "x"


def test_without_a_name_the_tag_groups_the_rows_and_stays_a_feature():
    dataset = prepare(patients([6] * 60).drop(columns="x"), "ill")

    splitting = audit(dataset).splitting

    assert splitting.group == "age"
    assert "age" in splitting.usable(dataset).features


def test_a_patient_whose_label_varies_by_visit():
    random = np.random.default_rng(0)
    table = patients(random.integers(3, 9, 100))
    table["visit"] = table.groupby("x").cumcount()
    table["ill"] ^= random.random(len(table)) < 0.15

    assert find_subject(prepare(table, "ill")) == "x"


@pytest.mark.parametrize("name", NAMES)
def test_a_shop_is_kept_and_asked_about(name):
    table = shops(name=NAMES[name])

    found = audit(prepare(table.rename(columns={"x": "Shop no"}), "returned"))

    [question] = found.questions
    assert found.splitting.group is None
    assert question.text == "Will you predict for the same shops, or new ones?"
    assert question.answers[0].score > question.answers[1].score + 0.05
    assert question.finding.severity == "warning"


@pytest.mark.parametrize("seed", range(5))
def test_honest_columns_that_determine_the_label_are_no_subjects(make_loans, seed):
    table = make_loans(600, seed).drop(columns="outcome")
    product = np.random.default_rng(seed).integers(30, size=600)

    assert find_subject(prepare(table.assign(old=table.age > 50), "old")) is None
    table = table.assign(product=NAMES["text"](product), food=product % 2)
    assert find_subject(prepare(table, "food")) is None


def test_the_trials_keep_a_subject_together():
    plain = profile_of(prepare(patients([6] * 60), "ill"))

    assert plain.trials.results()["neighbours.accuracy"] > 0.85
    assert with_grouped_trials(plain).trials.results()["neighbours.accuracy"] < 0.68
    assert with_grouped_trials(plain, False) is plain
