"""Read the stored results, and build them from a folder of tables."""
