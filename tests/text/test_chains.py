import numpy as np
import pytest

from metarec import InputError, LexicalChains
from metarec.text.wordnet import nouns, senses

CAR, RIVER_BANK, MONEY_BANK = 2958343, 9213565, 8420278  # offsets in WordNet 3.0


def test_finds_nouns_compounds_and_plurals_but_not_verbs():
    text = "The mice quickly ate two ice creams, and then said that the cities were lovely."

    assert nouns(text) == ["mice", "ice cream", "city"]


def test_synonyms_share_a_sense_and_context_chooses_one():
    assert senses("A car, cars, an automobile.") == [CAR] * 3
    assert senses("the bank")[0] == RIVER_BANK
    assert senses("The bank took the deposit of money, and my mortgage.")[0] == MONEY_BANK


def test_a_case_worked_by_hand():
    """Of 12 nouns, 8 are cars, 3 dogs and 1 a piano: significances 0.390, 0.5 and 0.299.

    In the first text the utilities are 2.73, 0.5 and 0, so the dog is under half their mean. In
    the second they are 0, 1 and 0.299, and the piano stays.
    """
    texts = ["car " * 6 + "automobile dog", "dogs dog piano", "auto"]
    chains = LexicalChains()

    found = chains.fit_transform(texts)

    assert list(chains.significance_) == pytest.approx([0.5, 0.390, 0.299], abs=1e-3)
    assert found.toarray().tolist() == [[0, 1, 0], [1, 0, 1], [0, 1, 0]]
    assert chains.transform(["a motorcar and a violin", np.nan]).toarray().tolist() == [
        [0, 1, 0],
        [0, 0, 0],
    ]


def test_text_that_is_not_english_gets_tfidf():
    chains = LexicalChains().fit(["Das Essen war leider kalt", "Wir kommen gerne wieder"])

    assert "leider" in chains.fallback_.vocabulary_
    assert chains.transform(["kalt"]).nnz == 1


def test_a_whole_table_is_refused(loans):
    with pytest.raises(InputError, match="one column"):
        LexicalChains().fit(loans)
