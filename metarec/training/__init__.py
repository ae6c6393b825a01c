"""Check candidates on a table, tune one, export it, and predict with it."""
