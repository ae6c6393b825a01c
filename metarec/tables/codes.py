"""Numbers that are no amounts: -999 for 'not measured', and postcodes."""

import re

import numpy as np
import pandas as pd

from metarec.tables.findings import Finding
from metarec.tables.names import name_words
from metarec.wording import count, join, quote

_NINES = [10.0**digits - 1 for digits in range(2, 10)]
_FOR_MISSING = {
    sign * (nines + tenths) for nines in _NINES for sign in (1, -1) for tenths in (0, 0.9, 0.99)
}
_FOR_MISSING |= {-9.0, -999.25}
# Surveys tell 'refused' from 'does not know' by the codes next to those.
_BESIDE = {sign * (nines - less) for nines in _NINES for sign in (1, -1) for less in (1, 2, 3)}
_BESIDE |= {sign * nines / 9 * digit for nines in _NINES for sign in (1, -1) for digit in (7, 8)}
_BESIDE |= {-7.0, -8.0}
_CODES = np.array(sorted(_FOR_MISSING | _BESIDE))

_POSTCODE = re.compile(
    r"\b(zip|zipcode|postcode|postal|postalcode|plz|postleitzahl|cep|pincode|postnummer|postnr"
    r"|fips|naics|mcc)( code)?$|^(code|codigo|código) postal$"
)
_TIME_WORDS = {"date", "time", "year", "month", "week", "day", "hour", "period", "quarter"}
_AMOUNT_WORDS = {"of", "per", "by", "in", "count", "n", "num", "nb", "total", "sum"}
_AMOUNT_WORDS |= {"mean", "avg", "average", "max", "min", "ratio", "line", "lines", "loc"}


def missing_codes(values: pd.Series) -> tuple[list[float], list[Finding]]:
    """Find codes such as -999 or 9999 that repeat, and lie far outside the other values."""
    known = values.to_numpy()
    known = known[np.isfinite(known)]
    if not len(known) or not {known.min(), known.max()} & _FOR_MISSING:
        return [], []
    distinct, sizes = np.unique(known, return_counts=True)
    is_code = np.isin(distinct, _CODES)
    are_prices = (distinct[~is_code] // 1 % 10 == 9).sum() > (~is_code).sum() / 2  # 19, 29, 99
    if (~is_code).sum() < 2 or are_prices:
        return [], []
    low, high = distinct[~is_code][[0, -1]]
    reach = 2 * (high - low)
    far = (distinct < low - reach) & (distinct < 0) | (distinct > max(high + reach, 2 * high))
    far |= (distinct <= -99) & (low >= 0)
    codes, rows = distinct[is_code & far].tolist(), int(sizes[is_code & far].sum())
    if rows < 2 or not _FOR_MISSING.intersection(codes):
        return [], []
    name = str(values.name)
    message = (
        f"In {quote(name)}, {join(f'{code:.12g}' for code in codes)} "
        f"{'lies' if len(codes) == 1 else 'lie'} far outside the other values ({low:.4g} to "
        f"{high:.6g}), so {count(rows, 'cell')} are read as empty."
    )
    advice = "If those are real values, treat the column as numbers."
    return codes, [Finding("missing_codes", "warning", (name,), message, advice)]


def are_named_codes(name: str, values: np.ndarray) -> bool:
    """Tell whether whole numbers name things, by a heading such as ``zip`` or ``store_id``.

    Numbers that seldom repeat are left to be judged as identifiers.
    """
    words = [word.lower() for word in name_words(name)]
    is_postcode = bool(_POSTCODE.search(" ".join(words)))
    if not is_postcode and (words[-1] not in ("code", "id") or len("".join(words[:-1])) < 3):
        return False
    known = values[~np.isnan(values)]
    distinct = np.unique(known)
    if (_TIME_WORDS | _AMOUNT_WORDS).intersection(words) or len(distinct) < 3:
        return False
    whole = bool(((distinct >= 0) & (distinct < 1e15) & (distinct == distinct.round())).all())
    return whole and (is_postcode or len(distinct) <= len(known) / 2)
