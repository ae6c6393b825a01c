"""The parts of “Check and use” and “Use a saved model”."""
