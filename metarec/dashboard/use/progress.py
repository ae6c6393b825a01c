"""Show a job at work, and why one gave no result."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from metarec.dashboard import ui
from metarec.dashboard.use.admission import Result, once
from metarec.dashboard.work import Work
from metarec.errors import InputError
from metarec.escaping import for_markdown
from metarec.training.job import Job
from metarec.wording import duration


@st.fragment(run_every=1)
def follow(job: Job[Any], so_far: Callable[[Any], None] | None = None) -> None:
    """Show a running job's progress, and draw the whole page again when it ends."""
    if job.done:
        st.rerun()
    left = "" if job.seconds_left is None else f" · about {duration(max(job.seconds_left, 1))} left"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(job.share, text=for_markdown(job.stage) + left)
        # As a callback, this would keep every job's results until the tab is closed.
        if st.button("Cancel", key=f"cancel {id(job)}", icon=":material/close:"):
            job.cancel()
            st.rerun()
    if so_far:
        so_far(job.so_far)


def why_not(job: Job[Any]) -> str | None:
    """Return why a job that has ended has no result, or None if it has one. A bug is raised."""
    if job.cancelled:
        return "Cancelled."
    if job.error and not isinstance(job.error, InputError):
        raise job.error
    return str(job.error) if job.error else None


def result_of(
    work: Work, name: str, about: object, task: Callable[[Job[Result]], Result], doing: str = ""
) -> Result | None:
    """Start a job `once`, and return its result. Until then, show its progress or its failure."""
    try:
        job = once(work, name, about, task)
    except InputError as busy:
        why: str | None = str(busy)
    else:
        if not job.done:
            if doing:
                ui.lead(doing)
            follow(job)
            return None
        if not (why := why_not(job)):
            return job.result
    st.info(for_markdown(why))
    if st.button("Try again"):
        work.about.pop(name, None)
        st.rerun()
    return None
