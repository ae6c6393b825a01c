"""The larger parts of pages. Each draws on the page that calls it."""
