"""How the classifiers did on the stored tables."""

from metarec.dashboard.evidence import cheat_sheet, page, standings

VIEWS = {
    "Who wins where": standings.who_wins,
    "Two classifiers": standings.two_classifiers,
    "Cheat sheet": cheat_sheet.draw,
    "Every score": standings.every_score,
}

base, view = page.begin("Classifiers", list(VIEWS), "view")
VIEWS[view](base)
