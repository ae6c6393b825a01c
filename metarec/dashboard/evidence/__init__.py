"""The parts of the five evidence pages. They draw what is stored, and fit nothing."""
