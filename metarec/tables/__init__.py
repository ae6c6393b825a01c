"""From a file to a `Dataset`: read it, settle the kinds of its columns, note what is wrong."""
