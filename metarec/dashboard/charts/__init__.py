"""Plotly figures, a module for each page or two. Users' text goes through `for_chart`."""
