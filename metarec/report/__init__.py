"""A check and its model as one HTML file, and the tables that the dashboard shares with it."""
