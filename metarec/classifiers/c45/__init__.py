"""C4.5, release 8 (Quinlan, 1993 and 1996). scikit-learn's tree is CART, a different method."""

from metarec.classifiers.c45.estimator import C45Classifier

__all__ = ["C45Classifier"]
