"""Counts of rows, columns and classes. They use every row, and the columns as given."""

from functools import partial

import numpy as np

from metarec.features.registry import meta_feature
from metarec.features.workbench import NotApplicableError, Workbench

general = partial(meta_feature, group="general", source="Michie, Spiegelhalter and Taylor (1994)")


@general("Rows", "Number of rows (instances)")
def nr_inst(bench: Workbench) -> int:
    """How many rows there are to learn from."""
    return len(bench.classes)


@general("Columns", "Number of columns (attributes, features)")
def nr_attr(bench: Workbench) -> int:
    """How many columns describe each row."""
    return len(bench.columns)


@general("Classes", "Number of classes")
def nr_class(bench: Workbench) -> int:
    """How many different answers the column to predict has."""
    return len(bench.class_sizes)


@general("Columns of numbers", "Number of numeric features", source="Engels and Theusinger (1998)")
def nr_num(bench: Workbench) -> int:
    """How many columns hold numbers."""
    return sum(column.numbers is not None for column in bench.columns)


@general(
    "Columns of categories", "Number of categorical features", source="Engels and Theusinger (1998)"
)
def nr_cat(bench: Workbench) -> int:
    """How many columns hold categories, such as colours or towns."""
    return sum(column.numbers is None for column in bench.columns)


@general("Two-valued columns", "Number of binary features")
def nr_bin(bench: Workbench) -> int:
    """How many columns have just two values, such as yes and no."""
    return sum(len(column.counts) == 2 for column in bench.columns)


@general("Columns per row", "Dimensionality ratio", source="Kalousis and Theoharis (1999)")
def attr_to_inst(bench: Workbench) -> float:
    """Columns divided by rows. When it is high, chance patterns are easily taken for real ones."""
    return len(bench.columns) / len(bench.classes)


@general("Rows per column", "Instances per attribute", source="Kuba et al. (2002)")
def inst_to_attr(bench: Workbench) -> float:
    """Rows divided by columns. When it is high, there is much evidence about each column."""
    return len(bench.classes) / len(bench.columns)


@general(
    "Category columns per number column",
    "Categorical to numeric ratio",
    source="Feurer, Springenberg and Hutter (2014)",
)
def cat_to_num(bench: Workbench) -> float:
    """How many columns of categories there are for each column of numbers."""
    if nr_num(bench) == 0:
        raise NotApplicableError("no column holds numbers")
    return float(nr_cat(bench) / nr_num(bench))


@general(
    "Number columns per category column",
    "Numeric to categorical ratio",
    source="Feurer, Springenberg and Hutter (2014)",
)
def num_to_cat(bench: Workbench) -> float:
    """How many columns of numbers there are for each column of categories."""
    if nr_cat(bench) == 0:
        raise NotApplicableError("no column holds categories")
    return float(nr_num(bench) / nr_cat(bench))


@general(
    "Class share",
    "Class frequency (class balance)",
    over="classes",
    source="Lindner and Studer (1999)",
)
def freq_class(bench: Workbench) -> np.ndarray:
    """The share of the rows that a class has."""
    return np.asarray(bench.class_sizes / len(bench.classes))
