"""The hybrid against a plain forest and plain XGBoost, from the stored scores.

python benchmarks/boosted_forest.py
"""

from metarec.metabase.store import MetaBase
from metarec.study.inference import family_error
from metarec.study.standings import record_of

base = MetaBase.shipped()
accuracy, seconds = base.mean_scores("accuracy").dropna(), base.mean_scores("cpu_seconds")
record = record_of(accuracy, "boosted_forest")
for rival in ("random_forest", "xgboost"):
    lead = 100 * (accuracy.boosted_forest - accuracy[rival])
    print(
        f"Against {rival}: {lead.mean():+.2f} ± {family_error(lead, base.tables.family):.2f} "
        f"points, ahead on {record.wins[rival] + record.ties[rival] / 2:.0%} of "
        f"{len(lead)} tables (a tie counts half), at "
        f"{(seconds.boosted_forest / seconds[rival]).median():.2f} times the CPU time"
    )
