"""The candidates, and their cross-validation."""
