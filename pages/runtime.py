"""What advice costs, beside trying the classifiers."""

from metarec.dashboard.evidence import costs, page

base, _ = page.begin("Runtime cost", ["Is advice cheaper than trying the classifiers?"])
costs.against_trying(base)
costs.by_group()
