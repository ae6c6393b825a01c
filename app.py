"""The dashboard's navigation. Start it with `streamlit run app.py` or `metarec app`."""

import streamlit as st
from starlette.middleware import Middleware

from metarec.dashboard import look, memory, session, ui, uploads
from metarec.dashboard.cookie import BrowserCookie


def main() -> None:
    """Draw the page that the visitor asked for."""
    look.apply()
    ui.start_background_work()
    session.resume()
    st.navigation(
        {
            "Your data": [
                st.Page(
                    "pages/start.py", title="Start", icon=":material/upload_file:", default=True
                ),
                st.Page("pages/profile.py", title="Profile", icon=":material/table_chart:"),
                st.Page(
                    "pages/recommendation.py", title="Recommendation", icon=":material/trophy:"
                ),
                st.Page("pages/check.py", title="Check and use", icon=":material/task_alt:"),
                st.Page(
                    "pages/saved_model.py", title="Use a saved model", icon=":material/folder_open:"
                ),
            ],
            "The evidence": [
                st.Page("pages/classifiers.py", title="Classifiers", icon=":material/leaderboard:"),
                st.Page(
                    "pages/does_it_work.py", title="Does it work?", icon=":material/fact_check:"
                ),
                st.Page(
                    "pages/importance.py", title="Meta-feature importance", icon=":material/sort:"
                ),
                st.Page("pages/runtime.py", title="Runtime cost", icon=":material/timer:"),
                st.Page("pages/dataset_map.py", title="Dataset map", icon=":material/map:"),
            ],
        }
    ).run()


memory.use_one_heap()
uploads.keep_in_memory()
# A callable entry point keeps Streamlit from running a page by itself on a direct link.
app = st.App(main, middleware=[Middleware(BrowserCookie)])
