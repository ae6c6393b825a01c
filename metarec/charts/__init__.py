"""Plotly figures that both the dashboard and the report draw."""
