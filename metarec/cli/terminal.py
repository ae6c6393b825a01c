"""Write to a terminal: users' text as text, strict JSON, and a progress bar."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from metarec.progress import Progress, Report


def printable(text: str) -> str:
    """Spell out control characters, which a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def print_json(content: Any) -> None:
    """Print JSON with null in place of NaN."""

    def strict(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: strict(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [strict(item) for item in value]
        return None if isinstance(value, float) and not math.isfinite(value) else value

    print(json.dumps(strict(content), indent=1, allow_nan=False))


@contextmanager
def progress_bar(*, only_on_terminal: bool = False) -> Iterator[Report]:
    """Yield a function that shows each stage's progress and time left on standard error."""
    from tqdm import tqdm

    bars: dict[str, tqdm] = {}
    shape = "{desc} {percentage:3.0f}% |{bar:20}| {elapsed} gone, {remaining} left"

    def report(progress: Progress) -> None:
        if progress.stage not in bars:
            for bar in bars.values():
                bar.close()
            bars[progress.stage] = tqdm(
                total=1.0,
                bar_format=shape,
                smoothing=0,
                mininterval=1,
                leave=not only_on_terminal,
                disable=None if only_on_terminal else False,
            )
        bar = bars[progress.stage]
        steps = f" ({progress.done:,} of {progress.total:,})" if progress.total else ""
        bar.set_description_str(progress.stage + steps, refresh=False)
        bar.update(min(progress.share, 1.0) - bar.n)

    try:
        yield report
    finally:
        for bar in bars.values():
            bar.close()
