"""The commands, as functions."""

import html
import io
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from simctl._inputs import Experiment, Inputs, PathLike, Settings
from simctl._policy import Order, Policy, Weigher
from simctl._program import Error, Message, Server, command
from simctl._progress import Progress
from simctl._results import Results

Names = str | Iterable[str]


def run(
    experiment: Experiment,
    set: Settings | None = None,
    *,
    out: PathLike | None = None,
    order: Order | None = None,
    weigher: Weigher | None = None,
    jobs: int | None = None,
    force: bool = False,
    audit: bool = False,
    progress: bool | None = None,
) -> Results:
    """Runs an experiment: a YAML file, or a dict of the same settings in which a DataFrame may stand for any table.

    `set` changes settings by their dotted keys. `order(tasks, now_s)` returns a key for each waiting task, and the lowest
    goes first. `weigher(hosts, request)` returns a score for each eligible host, and the highest wins. With either, or with
    a dict, the results go to a temporary folder unless `out` names one. To set them beside built-in policies, name the queue
    `caller`, or the weigher `Caller`, in a sweep: they are then used there alone.
    """
    inputs = Inputs(experiment, set, out, scratch=bool(order or weigher))
    if order and not inputs.names("caller"):
        inputs.sets.append("scheduler.queue=caller")
    if weigher and not inputs.names("Caller"):
        inputs.sets.append("scheduler.placement.weighers=[Caller]")
    request = {"type": "run", "experiment": str(inputs.path), "set": inputs.sets, "out": str(inputs.out or "")}
    policy = Policy(order, weigher)
    result = converse({**request, "jobs": jobs or 0, "force": force, "audit": audit}, policy, Progress(progress))
    return Results(result["out"], inputs, policy)


def converse(request: Message, policy: Policy, progress: Progress) -> Any:
    """Has a server of its own carry out one request."""
    server = Server()
    try:
        server.send(request)
        while (message := server.receive())["type"] != "done":
            if message["type"] == "progress":
                progress.update(message["over"], message["runs"])
            else:
                server.write(policy.answer(message))
        return message["result"]
    finally:
        server.close()
        progress.clear()


def folder_of(results: Results | PathLike) -> str:
    if isinstance(results, (list, tuple)):
        raise Error("found several results, want those of one experiment; to compare settings, sweep them")
    return str(results.path if isinstance(results, Results) else Path(results).resolve())


def flags(name: str, values: Names | None) -> list[str]:
    return [f"--{name}={value}" for value in ([values] if isinstance(values, str) else values or ())]


def comparison_flags(baseline: Settings | str | None, metrics: Names | None) -> list[str]:
    pairs = [f"{key}={label(value)}" for key, value in baseline.items()] if isinstance(baseline, Mapping) else baseline
    return flags("baseline", pairs) + flags("metric", metrics)


def label(value: object) -> str:
    return json.dumps(value) if isinstance(value, bool) else str(value)


def compare(
    results: Results | PathLike, baseline: Settings | str | None = None, metrics: Names | None = None, *, replicates: str | None = None
) -> pd.DataFrame:
    """Returns each setting's mean and 95% interval over its seeds, a row for each metric, and the differences from a baseline.

    `replicates` names a swept key, such as "workload.from", whose values take the seeds' place.
    """
    over = [f"--replicates={replicates}"] if replicates else []
    text = command("compare", folder_of(results), "--format=csv", *over, *comparison_flags(baseline, metrics))
    return pd.read_csv(io.StringIO(text), keep_default_na=False, na_values=[""])


@dataclass
class Sizing:
    """What `size` found. `answers` has a row for each combination of a sweep, and `details` all that the command prints as JSON."""

    answers: pd.DataFrame
    results: Results
    details: dict[str, Any] = field(repr=False)

    @property
    def value(self) -> Any:
        """The smallest value that meets the targets, or None if none does. In a sweep, a list of them."""
        values = [answer["value"] for answer in self.details["answers"]]
        return values[0] if len(values) == 1 else values


def size(
    experiment: Experiment,
    vary: str,
    target: Names,
    set: Settings | None = None,
    *,
    step: object = None,
    out: PathLike | None = None,
    jobs: int | None = None,
) -> Sizing:
    """Finds the smallest value that meets the targets, as in `size(file, "topology.clusters.hosts.count=50..400", "wait_p95_s<=1h")`."""
    inputs = Inputs(experiment, set, out)
    options = [f"--{name}={value}" for name, value in {"step": step, "out": inputs.out, "jobs": jobs}.items() if value is not None]
    arguments = [os.path.abspath(inputs.path), "--json", "--quiet", f"--vary={vary}", *flags("target", target), *flags("set", inputs.sets)]
    found = json.loads(command("size", *arguments, *options, answers_on_failure=True))
    answers = pd.DataFrame([{**answer.get("sweep", {}), "value": answer["value"]} for answer in found["answers"]])
    return Sizing(answers, Results(found["out"], inputs), found)


class Explanation(dict[str, Any]):
    """A task's story, with the keys of `simctl explain --json`. It prints as the command's text."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self.text)}</pre>"


def explain(results: Results | PathLike, task: object, run: str | None = None) -> Explanation:
    """Tells why a task waited, and how it got its hosts. It replays the run, and so calls that run's policies again."""
    policy = results._policy if isinstance(results, Results) else Policy()
    told = converse({"type": "explain", "out": folder_of(results), "run": run or "", "task": str(task)}, policy, Progress(False))
    story = Explanation(told["story"])
    story.text = told["text"]
    return story


@dataclass
class Report:
    """A page of plots, which a notebook shows inline."""

    path: Path
    html: str = field(repr=False)

    def _repr_html_(self) -> str:
        return f'<iframe srcdoc="{html.escape(self.html)}" title="simctl report" style="width:100%;height:80vh;border:0"></iframe>'


def report(
    results: Results | PathLike,
    baseline: Settings | str | None = None,
    metrics: Names | None = None,
    *,
    run: str | None = None,
    out: PathLike | None = None,
) -> Report:
    """Writes the report of a run or a sweep, by default into the results' folder."""
    path = Path(out or Path(folder_of(results)) / (f"report-{run}.html" if run else "report.html")).resolve()
    command("report", folder_of(results), f"--out={path}", *flags("run", run), *comparison_flags(baseline, metrics))
    return Report(path, path.read_text(encoding="utf-8"))
