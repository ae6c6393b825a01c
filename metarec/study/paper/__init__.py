"""The experiment of Garcia et al. (2021), repeated on the classic five."""
