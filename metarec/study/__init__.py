"""Measure the recommenders on the meta-base, and store what the evidence pages draw."""
