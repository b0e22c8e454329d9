"""Prints the rows, tasks, dropped rows and core-hours of a trace: count.py FORMAT PATH."""

import json
import sys

import pandas as pd


def cores_and_seconds(kind: str, path: str) -> tuple[pd.Series, pd.Series]:
    """Returns them for each row. One or the other is NaN for a job that never ran."""
    if kind == "swf":
        d = pd.read_csv(path, sep=r"\s+", comment=";", names=range(1, 19), na_values=[-1])
        return d[8].fillna(d[5]), d[4]
    if kind == "alibaba-gpu":
        d = pd.read_csv(path)
        return d.cpu_milli / 1000, d.deletion_time - d.scheduled_time
    if kind == "azure":
        d = pd.read_csv(path, header=None)
        return d[9], d[4] - d[3]
    if kind == "wtf":
        d = pd.read_parquet(path + "/tasks/schema-1.0")
        return d.resource_amount_requested, d.runtime.where(d.runtime >= 0) / 1000
    with open(path) as file:
        workload = json.load(file)
    d = pd.DataFrame(workload["jobs"])
    return d.res, d.profile.map(lambda name: workload["profiles"][name]["delay"])


cores, seconds = cores_and_seconds(*sys.argv[1:])
hours = cores * seconds / 3600
print(len(hours), hours.count(), hours.isna().sum(), hours.sum())
