"""Times with UTC offsets. Order and durations need UTC, but totals by day need the local time."""

from dataclasses import replace

import pandas as pd  # type: ignore[import-untyped]

from local_analyst.tables.cells import Cells
from local_analyst.tables.columns import typed
from local_analyst.tables.dates import TIME_ZONE
from local_analyst.tables.options import Options, how_to_set

_WITH_ZONE = rf":\d\d(?:\.\d+)?{TIME_ZONE.removesuffix('$')}\s*$"


def with_zones(
    cells: Cells, name: str, values: pd.Series, options: Options
) -> tuple[dict[str, pd.Series], list[str]]:
    """The columns that stand for this one, and notes. Times in several zones become two columns."""
    texts = cells.texts[name]
    if values.dtype.kind != "M" or not texts.str.contains(_WITH_ZONE).any():
        return {name: values}, []
    if options.zones == "utc":
        return {name: values}, ["times are moved to UTC."]
    utc, _ = typed(cells, name, replace(options, zones="utc"))
    if options.zones == "drop" or utc.dtype.kind != "M" or (values - utc).nunique() < 2:
        kept = "times are kept as written, without their time zone."
        return {name: values}, [f"{kept} {how_to_set('zones')} can be “utc”."]

    def beside(suffix: str) -> str:
        other = name + suffix
        while other in cells.texts:
            other += "_"
        return other

    # As with summer time, the offsets may leave the order alone. Then the column stays as written.
    in_order = values.rank().equals(utc.rank())
    local_name, utc_name = (name, beside("_utc")) if in_order else (beside("_local"), name)
    columns = {name: values} | {local_name: values, utc_name: utc}
    return columns, [
        f"the times are in several time zones. Use {utc_name!r}, which is in UTC, for order and "
        f"durations. Use {local_name!r}, which is as written, for hours, days and months. "
        f"{how_to_set('zones')} can keep only one."
    ]
