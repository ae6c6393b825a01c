"""The shape of an unpruned decision tree. A big, deep tree means a tangled table."""

from functools import partial

import numpy as np

from metarec.features.cart import Tree, grow
from metarec.features.registry import meta_feature
from metarec.features.workbench import NotApplicableError, Workbench

model_based = partial(
    meta_feature, group="model-based", source="Bensusan, Giraud-Carrier and Kennedy (2000)"
)
_PENG = "Peng et al. (2002)"


def whole_tree(bench: Workbench) -> Tree:
    """The tree of all the sampled rows."""
    return grow(bench, np.ones(len(bench.y), dtype=bool))


def _with_questions(bench: Workbench) -> Tree:
    tree = bench.shared(whole_tree)
    if tree.is_leaf.all():
        raise NotApplicableError("the tree found no question to ask")
    return tree


def _tally(values: np.ndarray) -> np.ndarray:
    return np.unique(values, return_counts=True)[1]


@model_based("Leaves", "Number of leaves", source=_PENG)
def leaves(bench: Workbench) -> int:
    """How many end points, or leaves, a decision tree needs to fit every row."""
    return int(bench.shared(whole_tree).is_leaf.sum())


@model_based("Questions", "Number of internal nodes", source=_PENG)
def nodes(bench: Workbench) -> int:
    """How many questions a decision tree needs to fit every row."""
    return int((~bench.shared(whole_tree).is_leaf).sum())


@model_based("Questions per column", "Nodes per attribute")
def nodes_per_attr(bench: Workbench) -> float:
    """How many questions the decision tree has for each column."""
    return float(nodes(bench) / len(bench.shared(whole_tree).importances))


@model_based("Questions per row", "Nodes per instance")
def nodes_per_inst(bench: Workbench) -> float:
    """How many questions the decision tree has for each row. When high, it is learning by rote."""
    return float(nodes(bench) / len(bench.y))


@model_based("Depth in the tree", "Node depth", over="questions and leaves", source=_PENG)
def tree_depth(bench: Workbench) -> np.ndarray:
    """How many questions come before a point in the decision tree."""
    return bench.shared(whole_tree).depth


@model_based("Questions before an answer", "Branch length", over="leaves", source=_PENG)
def leaves_branch(bench: Workbench) -> np.ndarray:
    """How many questions the decision tree asks before it answers."""
    tree = bench.shared(whole_tree)
    return np.asarray(tree.depth[tree.is_leaf])


@model_based("Rows behind an answer", "Leaf corroboration", over="leaves")
def leaves_corrob(bench: Workbench) -> np.ndarray:
    """The share of the rows that back one of the decision tree's answers."""
    tree = bench.shared(whole_tree)
    return np.asarray(tree.rows[tree.is_leaf] / len(bench.y))


@model_based(
    "Leaves of a class", "Leaves per class", over="classes", source="Filchenkov and Pendryak (2015)"
)
def leaves_per_class(bench: Workbench) -> np.ndarray:
    """The share of the decision tree's leaves that answer with one class."""
    tree = bench.shared(whole_tree)
    return np.asarray(_tally(tree.majority[tree.is_leaf]) / leaves(bench))


@model_based("Nearness of a leaf", "Tree shape", over="leaves")
def tree_shape(bench: Workbench) -> np.ndarray:
    """How easily random answers would reach a leaf of the decision tree. Deep leaves are near 0."""
    depths = leaves_branch(bench)
    return np.asarray(depths * 0.5**depths)


@model_based("Remoteness of a leaf", "Leaf homogeneity", over="leaves")
def leaves_homo(bench: Workbench) -> np.ndarray:
    """The number of leaves divided by a leaf's nearness. It is huge for large, straggling trees."""
    return np.asarray(_with_questions(bench).is_leaf.sum() / tree_shape(bench))


@model_based("Unevenness of the tree", "Tree imbalance", over="levels with leaves")
def tree_imbalance(bench: Workbench) -> np.ndarray:
    """How much of the decision tree ends at one level. A lopsided tree ends a little at many."""
    depths, ending = np.unique(leaves_branch(bench), return_counts=True)
    reach = ending * 0.5**depths
    return np.asarray(reach * 0.5**reach)


@model_based("Questions on a level", "Nodes per level", over="levels", source=_PENG)
def nodes_per_level(bench: Workbench) -> np.ndarray:
    """How many questions the decision tree has side by side on one level."""
    tree = _with_questions(bench)
    return _tally(tree.depth[~tree.is_leaf])


@model_based("Reuse of a column", "Repeated nodes", over="columns used")
def nodes_repeated(bench: Workbench) -> np.ndarray:
    """How many of the decision tree's questions are about the same column."""
    tree = _with_questions(bench)
    return _tally(tree.column[~tree.is_leaf])


@model_based(
    "Importance of a column", "Gini feature importance", over="columns", source="Agresti (2002)"
)
def var_importance(bench: Workbench) -> np.ndarray:
    """The share of the decision tree's work that one column does."""
    return _with_questions(bench).importances
