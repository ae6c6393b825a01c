"""Turn a column of free text into numbers."""
