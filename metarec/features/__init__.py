"""Meta-features: numbers that describe a table. Importing a group registers its measures."""

from metarec.features import (  # noqa: F401
    clustering,
    general,
    information,
    landmarking,
    model_based,
    statistical,
)
