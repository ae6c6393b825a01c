"""The stored tables as a map, with the visitor's table among them."""

from metarec.dashboard.evidence import dataset_map, page

base, _ = page.begin("Dataset map", ["Which stored tables are alike, and what won on them?"])
dataset_map.draw(base)
