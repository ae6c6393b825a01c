"""The ways to a table: the three steps that explain why, an upload, and the examples."""

import streamlit as st

from metarec.dashboard import session
from metarec.dashboard.look import ASSETS
from metarec.dashboard.visit import Visit, advising_base
from metarec.examples import Example, examples
from metarec.tables.formats.source import FORMATS_READ
from metarec.tables.limits import MAX_MEGABYTES


def steps() -> None:
    """Picture what happens to a table."""
    stored = len(advising_base().tables)
    told = {
        "measure": "metarec measures the size, shape and patterns of your table.",
        "compare": f"It looks up what won on similar ones, among {stored:,} stored tables.",
        "recommend": "You get a ranking with its reasons and, one click later, a finished model.",
    }
    with st.container(key="steps"):
        for number, (place, step) in enumerate(zip(st.columns(3), told, strict=True), 1):
            with place, st.container(key=f"step-{step}", gap="xsmall"):
                st.image(str(ASSETS / f"{step}.svg"), width="stretch", alt="")
                st.markdown(f"**{number} · {step.capitalize()}**  \n{told[step]}")


def uploader(label: str) -> None:
    """Take a file, and empty the uploader again: it would forget its file with the page anyway."""
    key = f"upload {st.session_state.get('uploads', 0)}"

    def take() -> None:
        if file := st.session_state[key]:
            _begin(Visit(*session.taken(file)))

    st.html(ASSETS / "uploader.css")
    with st.container(key="uploader", gap="xsmall"):
        st.file_uploader(
            f"**{label}** {FORMATS_READ}",
            key=key,
            on_change=take,
            help="A table has one row for each case. It is held in memory for this browser alone, "
            "until an hour after you leave. It is not saved, or sent anywhere else.",
        )
        # The style sheet shows this, since a browser refuses a file without telling the server.
        with st.container(key="refused"):
            st.markdown(
                f":red[**That file was not taken.** The limit is one file of {MAX_MEGABYTES} MB. "
                "If yours is larger, save a random sample of its rows, and use that.]"
            )


def example_cards() -> None:
    """Offer the examples, each with its question."""

    def choose(example: Example) -> None:
        visit = Visit(example.file, example.path.read_bytes(), credit=example.credit)
        visit.predict(example.target)
        _begin(visit)

    with st.container(key="examples", gap="xsmall"):
        st.markdown("**Or try an example**")
        with st.grid(3, gap="xsmall"):
            for number, example in enumerate(examples()):
                with st.container(key=f"example-{number}", gap=None, height="stretch"):
                    st.button(
                        example.title,
                        on_click=choose,
                        args=(example,),
                        type="tertiary",
                        icon=f":material/{example.icon}:",
                    )
                    st.caption(example.question)


def _begin(visit: Visit) -> None:
    st.session_state.uploads = st.session_state.get("uploads", 0) + 1
    session.begin(visit)
