"""Load the installed packages that add classifiers, measures or metrics.

Such a package names a module under the entry point ``metarec.plugins``, and importing that module
registers them.
"""

import warnings
from importlib.metadata import entry_points

_seen: set[str] = set()


def load_plugins() -> None:
    """Import each such module once. One that is broken is skipped, with a warning."""
    for entry in entry_points(group="metarec.plugins"):
        if entry.value not in _seen:
            _seen.add(entry.value)  # first, since the module will import metarec in its turn
            try:
                entry.load()
            except Exception as error:
                message = f"The metarec plugin {entry.name!r} could not be loaded: {error!r}"
                warnings.warn(message, stacklevel=2)
