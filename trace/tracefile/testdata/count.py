"""Prints totals of OpenDC workloads, given as pairs of files, as lines of JSON."""

import json
import sys

import pandas as pd

for tasks_file, fragments_file in zip(sys.argv[1::2], sys.argv[2::2]):
    tasks, fragments = pd.read_parquet(tasks_file), pd.read_parquet(fragments_file)
    tasks = tasks[tasks.id.isin(fragments.id.unique())]
    submit = tasks.submission_time if "submission_time" in tasks else tasks.start_time
    submit = submit.astype("int64")
    print(json.dumps({
        "tasks": len(tasks),
        "origin": int(submit.min()),
        "submit": int((submit - submit.min()).sum()),
        "cores": int(tasks.cpu_count.sum()),
        "memory": int(((tasks.mem_capacity + 500) // 1000).sum()),
        "gpus": int(tasks.gpu_count.sum()) if "gpu_count" in tasks else 0,
        "parents": int(tasks.parents.dropna().map(len).sum()) if "parents" in tasks else 0,
        "duration": int(fragments.duration.sum()),
        "cpu": float((fragments.duration * fragments.cpu_usage).sum()),
        "gpu": float((fragments.duration * fragments.get("gpu_usage", 0)).sum()),
    }))
