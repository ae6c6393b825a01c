"""Which measures of a table the predictions lean on."""

from metarec.dashboard.evidence import importance, page

VIEWS = {
    "metarec's advice": importance.of_advice,
    "The paper's view": importance.of_paper,
    "How few are enough?": importance.how_few,
}

base, view = page.begin("Meta-feature importance", list(VIEWS), "of")
VIEWS[view](base)
