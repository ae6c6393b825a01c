"""Designs of advice over all the candidates, against each other and against fixed choices."""
