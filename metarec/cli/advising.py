"""The commands `profile` and `recommend`."""

from argparse import Namespace
from itertools import groupby

from metarec.classifiers.metrics import METRICS
from metarec.cli.table import about, advice_for, dataset_for, named, print_about
from metarec.cli.terminal import print_json, printable
from metarec.features.profile import Profile, in_group_order, profile_of
from metarec.features.registry import GROUPS
from metarec.wording import duration, join


def profile(options: Namespace) -> None:
    """Print a table's meta-features."""
    measured = profile_of(dataset_for(options))
    if options.json:
        found = {"meta_features": measured.meta_features.to_dict(), "undefined": measured.undefined}
        print_json(about(measured.dataset, measured.findings) | found)
        return
    print_about(measured.dataset, measured.findings)
    for group, features in groupby(in_group_order(), lambda feature: feature.group):
        print(f"\n{GROUPS[group]}")
        for feature in features:
            print(f"  {feature.key:22} {feature.name:55} {_value(measured, feature.key)}")


def recommend(options: Namespace) -> None:
    """Print the ranking, and why."""
    advice = advice_for(options)
    if options.json:
        found = {"metric": advice.metric, "baseline": advice.baseline, "reasons": advice.reasons}
        tables = {name: getattr(advice, name).to_dict("records") for name in ("ranking", "similar")}
        print_json(about(advice.profile.dataset, advice.findings) | found | tables)
        return
    print_about(advice.profile.dataset, advice.findings)
    print(f"\n{METRICS[advice.metric].name:>52}  {'Likely range':16} Near best  Training")
    for row in advice.ranking.itertuples():
        likely = f"{row.low:.1%} to {row.high:.1%}"
        print(
            f"{named(row.classifier)} {row.expected:6.1%}  {likely:16} {row.chance:9.0%}  "
            f"{duration(row.seconds)}"
        )
    print(f"{'Always guessing the commonest class':45} {advice.baseline:6.1%}")
    if advice.tied:
        print(f"\nWithin half a point of the first, so a tie: {join(advice.tied)}.")
    print("\nWhy", *advice.reasons, sep="\n  ")
    print("\nThe most similar stored tables, and what won there")
    for row in advice.similar.itertuples():
        print(printable(f"  {row.dataset:40} {row.winner:16} {row.score:.1%}"))


def _value(measured: Profile, key: str) -> str:
    if key in measured.undefined:
        return f"missing, because {measured.undefined[key]}"
    return f"{measured.meta_features[key]:.6g}"
