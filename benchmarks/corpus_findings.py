"""What preparation does to ordinary tables, and whether each stored table is recognised.

python benchmarks/corpus_findings.py CORPUS
"""

import sys
from collections import Counter
from pathlib import Path

import pandas as pd

from metarec.metabase.recognition import recognise
from metarec.metabase.store import MetaBase
from metarec.tables.preparing import prepare
from metarec.tables.reading import read_table

base = MetaBase.shipped()
family, tally = base.tables.family, Counter()
for path in sorted(Path(sys.argv[1]).glob("*.parquet")):
    dataset = prepare(read_table(path), "target")
    tally.update(finding.kind for finding in dataset.findings)
    tally["columns"] += len(dataset.columns)
    for name in (name for name, kind in dataset.columns.items() if kind == "set_aside"):
        print(f"{path.stem}: {name} is set aside")
        tally["columns set aside"] += 1
    if dataset.duplicates.any():
        print(f"{path.stem}: {dataset.duplicates.mean():.0%} of the rows count as pasted")

    # As a user would have it: through CSV, with rows and columns in another order.
    text = pd.read_parquet(path).sample(frac=1, random_state=0).iloc[:, ::-1].to_csv(index=False)
    found = recognise(prepare(read_table(text.encode()), "target"), base.sketches, base.tables)
    tally["recognised from CSV"] += path.stem in found
    if strangers := [name for name in found if family[name] != family[path.stem]]:
        print(f"{path.stem}: also taken for {', '.join(strangers)}")
        tally["also taken for another family"] += 1
    if path.stem not in found:
        print(f"{path.stem}: not recognised")
print(pd.Series(tally).to_string())
