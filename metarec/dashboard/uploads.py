"""Uploads stay in memory, as the pages promise."""

from starlette.formparsers import MultiPartParser


def keep_in_memory() -> None:
    """Stop the server from spooling large uploads to a temporary file.

    A size of 0 means never. Streamlit's own limit on an upload still bounds the memory.
    """
    MultiPartParser.spool_max_size = 0
