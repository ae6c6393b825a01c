"""The commands `profile` and `recommend`."""

from argparse import Namespace
from itertools import groupby

from metarec.advice import recommendation
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.metrics import METRICS
from metarec.cli.table import (
    ADVICE_OPTIONS,
    about,
    dataset_for,
    named,
    pick,
    preparing_options,
    print_about,
    table_for,
)
from metarec.cli.terminal import print_json, printable
from metarec.features.profile import Profile, in_group_order, profile_of
from metarec.features.registry import GROUPS
from metarec.wording import duration, join


def profile(options: Namespace) -> None:
    """Print a table's meta-features."""
    measured = profile_of(dataset_for(options), options.groups)
    if options.json:
        found = {"meta_features": measured.meta_features.to_dict(), "undefined": measured.undefined}
        print_json(about(measured.dataset, measured.findings) | found)
        return
    print_about(measured.dataset, measured.findings)
    taken = (feature for feature in in_group_order() if feature.key in measured.meta_features)
    for group, features in groupby(taken, lambda feature: feature.group):
        print(f"\n{GROUPS[group]}")
        for feature in features:
            print(f"  {feature.key:22} {feature.name:55} {_value(measured, feature.key)}")


def recommend(options: Namespace) -> None:
    """Print the ranking, and why."""
    given = pick(options, *ADVICE_OPTIONS) | preparing_options(options)
    advice = recommendation.recommend(table_for(options), options.target, **given)
    if options.json:
        found = {
            name: getattr(advice, name) for name in ("metric", "why_metric", "baseline", "reasons")
        }
        found["short_list"] = advice.to_check
        tables = {name: getattr(advice, name).to_dict("records") for name in ("ranking", "similar")}
        print_json(about(advice.profile.dataset, advice.findings) | found | tables)
        return
    print_about(advice.profile.dataset, advice.findings)
    metric = METRICS[advice.metric]
    print(printable(advice.why_metric))
    print(f"\n{metric.name:>60}  {'Likely range':16} Near best  Training")
    for row in advice.ranking.itertuples():
        likely = f"{metric.format(row.low)} to {metric.format(row.high)}"
        print(
            f"{named(row.classifier, CLASSIFIERS[row.classifier].name)} "
            f"{metric.format(row.expected):>6}  {likely:16} {row.chance:9.0%}  "
            f"{duration(row.seconds)}"
        )
    print(f"{'Always guessing the commonest class':53} {metric.format(advice.baseline):>6}")
    if advice.tied:
        print(f"\nWithin half a point of the first, so a tie: {join(advice.tied)}.")
    print("\nWhy", *advice.reasons, sep="\n  ")
    stored = METRICS[advice.stored_metric]
    print(f"\nThe most similar stored tables, and what won there by {stored.in_sentence}")
    for row in advice.similar.itertuples():
        winner = row.winner if len(row.winners) == 1 else f"a tie of {len(row.winners)}"
        print(printable(f"  {row.dataset:40} {winner:22} {stored.format(row.score)}"))


def _value(measured: Profile, key: str) -> str:
    if key in measured.undefined:
        return f"missing, because {measured.undefined[key]}"
    return f"{measured.meta_features[key]:.6g}"
