"""Recommenders over all the candidates, against each other and against simpler choices."""
