"""From a profile to a ranking of classifiers, with its uncertainty."""
