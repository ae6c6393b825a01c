"""Meta-features: numbers that describe a table. Importing a group registers its measures."""

from metarec.features import (  # noqa: F401
    clustering,
    discriminant,
    general,
    information,
    landmarking,
    model_based,
    statistical,
)
