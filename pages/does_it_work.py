"""Whether the advice deserves trust, and whether the paper's claims hold."""

from metarec.dashboard.evidence import advice, page, paper

VIEWS = {"metarec's advice": advice.draw, "The paper's experiment": paper.draw}

base, view = page.begin("Does it work?", list(VIEWS), "test")
VIEWS[view](base)
