"""Whether a score can be believed: repeated subjects, time and leaks, and the folds they need."""
