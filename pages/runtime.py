"""What advice costs, beside trying the classifiers."""

from metarec.dashboard.evidence import costs, page

base, _ = page.begin("Runtime cost")
costs.against_trying(base)
costs.by_group()
