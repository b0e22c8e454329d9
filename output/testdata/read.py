"""Reads each table of a results folder in one call, and prints the rows as JSON.

Usage: read.py LIBRARY FOLDER TABLE...
"""

import datetime
import json
import sys
from typing import Any

Rows = list[dict[str, Any]]


def read(library: str, folder: str, table: str) -> Rows:
    whole = f"{folder}/summary.parquet" if table == "summary" else f"{folder}/{table}"
    files = whole if table == "summary" else f"{whole}/*.parquet"
    if library == "pandas":
        import pandas

        frame = pandas.read_parquet(whole)
        return frame.astype(object).where(frame.notna(), None).to_dict("records")
    if library == "polars":
        import polars

        return polars.read_parquet(files).to_dicts()
    import duckdb

    return duckdb.read_parquet(files).to_arrow_table().to_pylist()


def milliseconds(moment: datetime.datetime) -> int:
    assert moment.tzinfo is not None, "a timestamp has lost its time zone"
    return round(moment.timestamp() * 1000)


if __name__ == "__main__":
    library, folder, *tables = sys.argv[1:]
    rows = {table: read(library, folder, table) for table in tables}
    json.dump(rows, sys.stdout, default=milliseconds, allow_nan=False)
