import json
import re
import shutil
import signal
import threading
from datetime import timedelta

import pytest
import simctl
from conftest import ROOT


def waits(results):
    return dict(zip(results.tasks.task_id, results.tasks.wait_ms / 1000))


def test_a_dict_runs_in_a_temporary_folder(one_core, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = simctl.run(one_core)
    assert waits(results) == {"A": 0, "Long": 90, "Short": 130}
    assert results.summary.makespan_s.item() == 155
    assert not list(tmp_path.iterdir())
    path = results.path
    del results
    assert not path.exists()


def test_a_file_takes_settings_and_keeps_its_tables_when_the_next_run_moves_them(one_core, tmp_path):
    one_core["workload"].to_csv(tmp_path / "trace.csv", index=False)
    file = tmp_path / "study.yaml"
    file.write_text(json.dumps({**one_core, "workload": "trace.csv"}))
    first = simctl.run(file, set={"scheduler.queue": "shortest"})
    second = simctl.run(file, set={"scheduler.max_wait": timedelta(seconds=100)})
    assert first.path == second.path == tmp_path / "results" / "study"
    assert waits(first) == {"A": 0, "Long": 95, "Short": 80}
    assert simctl.load(second.path).summary.expired.item() == 1


def test_results_hold_no_absolute_path_and_move_with_their_inputs(one_core, tmp_path):
    trace = one_core.pop("workload").assign(gpu_num=1)
    with pytest.warns(simctl.SimctlWarning):
        results = simctl.run({**one_core, "sweep": {"workload": [trace]}}, out=tmp_path / "study" / "out")
    simctl.report(results)
    assert str(tmp_path) not in results.summary.workload.item()
    assert not [file for file in results.path.rglob("*") if file.is_file() and bytes(tmp_path) in file.read_bytes()]
    (tmp_path / "study").rename(tmp_path / "moved")
    assert simctl.explain(tmp_path / "moved" / "out", "Long")["wait_ms"] == 90_000


def test_a_sweep_has_its_settings_as_columns(one_core):
    results = simctl.run({**one_core, "sweep": {"scheduler.queue": ["fifo", "shortest"]}})
    assert results.tasks.groupby("scheduler.queue").wait_ms.sum().to_dict() == {"fifo": 220_000, "shortest": 175_000}
    table = simctl.compare(results, {"scheduler.queue": "fifo"}, "wait_mean_s").set_index("scheduler.queue")
    assert table.diff_mean["shortest"] == pytest.approx(-15)
    both = simctl.compare(results, metrics="wait_mean_s", replicates="queue")
    assert (both.n.item(), both["mean"].item()) == (2, pytest.approx((220 + 175) / 6))


def test_size_explain_and_report(one_core, tmp_path):
    vary = "topology.clusters.hosts.count=1..9"
    assert simctl.size(one_core, vary, "wait_max_s<=40s").value == 2  # Short then waits for Long, until 60 s.
    assert simctl.size(one_core, vary, "makespan_s<=1s").value is None
    simctl.run(one_core, out=tmp_path / "out")
    story = simctl.explain(tmp_path / "out", "Long")
    assert story["wait_ms"] == 90_000 and "no room" in str(story)
    assert "<iframe srcdoc=" in simctl.report(tmp_path / "out")._repr_html_()


def test_bad_input_raises_the_message_and_warnings_are_pythons(one_core, tmp_path):
    with pytest.raises(simctl.Error, match="unknown queue"):
        simctl.run(one_core, set={"scheduler.queue": "fifa"})
    with pytest.raises(simctl.Error, match="duration"):
        simctl.run({**one_core, "workload": one_core["workload"].drop(columns="duration")})
    for call in (simctl.load, simctl.compare, simctl.report, simctl.run):
        with pytest.raises(simctl.Error, match="nowhere"):
            call(tmp_path / "nowhere")
    with pytest.warns(simctl.SimctlWarning, match="no effect") as caught:
        results = simctl.run(one_core, set={"max_failures": 3})
    assert caught[0].filename == __file__
    with pytest.raises(simctl.Error, match="output.tables"):
        _ = results.host_samples


def test_an_interrupt_leaves_no_process(one_core, processes, capsys):
    long = {"topology": one_core["topology"], "workload": {"generate": {"tasks": 100_000, "load": 0.5, "cores": 1, "memory": 0}}, "seeds": 5000}
    threading.Timer(1, signal.pthread_kill, [threading.main_thread().ident, signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        simctl.run(long, progress=True)
    assert [process.poll() is not None for process in processes] == [True]


def test_the_manuals_snippets_run(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns("results"))
    monkeypatch.chdir(tmp_path)
    pages = (ROOT / "docs" / "python.md").read_text() + (ROOT / "README.md").read_text()
    snippets = [text for text in re.findall(r"```python\n(.*?)```", pages, re.DOTALL) if "simctl" in text]
    assert len(snippets) == 4
    for snippet in snippets:
        exec(snippet, {})  # noqa: S102
