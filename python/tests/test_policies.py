import sys

import numpy as np
import pandas as pd
import pytest
import simctl
from conftest import ROOT

FAILURES = {"mtbf": "3h", "mttr": "10m"}


def assert_same(got, want):
    for table in ("tasks", "attempts", "hosts"):
        pd.testing.assert_frame_equal(got.table(table).drop(columns="run"), want.table(table).drop(columns="run"))


@pytest.mark.parametrize("backfill", ["none", "greedy", "easy", "conservative"])
def test_twins_of_shortest_and_mem(crowded, backfill):
    settings = {"scheduler.backfill": backfill, "failures": FAILURES}
    want = simctl.run(crowded, {**settings, "scheduler.queue": "shortest"})
    assert want.summary.task_failures.item() > 0 and want.summary.wait_mean_s.item() > 0
    got = simctl.run(crowded, settings, order=lambda tasks, now_s: tasks.estimate_s, weigher=lambda hosts, request: hosts.free_memory_mib)
    assert_same(got, want)


def test_a_command_in_yaml_speaks_the_same_protocol(crowded):
    queue = {"name": "external", "command": [sys.executable, ROOT / "examples" / "python" / "policy.py"]}
    assert_same(simctl.run(crowded, {"scheduler.queue": queue}), simctl.run(crowded, {"scheduler.queue": "shortest"}))


@pytest.mark.parametrize(("answer", "complaint"), [
    ("sys.exit(3)", "exit status 3"), ("print('hello')", "hello.*no answer"), ("print('{}')", "0 values, want 1"),
    ("print(json.dumps({'values': [None]}))", "NaN"), ("print(json.dumps({'error': 'out of ideas'}))", "out of ideas"),
])
def test_a_command_that_dies_or_talks_nonsense_ends_the_run(one_core, answer, complaint):
    script = f"import json, sys; input(); print(json.dumps({{'protocol': 1}})); input(); {answer}"
    with pytest.raises(simctl.Error, match="call 1 of order.*" + complaint):
        simctl.run(one_core, {"scheduler.queue": {"name": "external", "command": [sys.executable, "-uc", script]}})


def test_a_policy_sees_the_queue_and_no_duration(one_core):
    seen = []

    def order(tasks, now_s):
        seen.append((now_s, list(tasks.task_id), list(tasks.wait_s)))
        assert not hasattr(tasks, "duration_s")
        return -tasks.submit_s

    results = simctl.run(one_core, order=order)
    assert seen == [(0, ["A"], [0]), (10, ["Long"], [0]), (20, ["Long", "Short"], [10, 0]), (100, ["Long", "Short"], [90, 80]), (105, ["Long"], [95])]
    assert simctl.explain(results, "Long")["wait_ms"] == 95_000


def test_a_run_with_a_callback_is_never_reused(one_core, tmp_path):
    oldest = simctl.run(one_core, out=tmp_path / "out", order=lambda tasks, now_s: tasks.submit_s)
    newest = simctl.run(one_core, out=tmp_path / "out", order=lambda tasks, now_s: -tasks.submit_s)
    assert [r.summary.wait_max_s.item() for r in (oldest, newest)] == [130, 95]
    with pytest.raises(simctl.Error, match="replaced"):
        _ = oldest.tasks


def test_faults_of_a_policy(one_core, processes):
    def divides(tasks, now_s):
        return 1 // 0

    with pytest.raises(ZeroDivisionError) as caught:
        simctl.run(one_core, order=divides)
    assert caught.traceback[-1].name == "divides"
    with pytest.raises(simctl.Error, match='call 1 of order, at 0s: it gave NaN for the waiting task "A"'):
        simctl.run(one_core, order=lambda tasks, now_s: tasks.cores * np.nan)
    with pytest.raises(simctl.Error, match=r"weigher at 0 s returned the shape \(2,\), want \(1,\)"):
        simctl.run(one_core, weigher=lambda hosts, request: [1, 2])
    assert all(process.poll() is not None for process in processes)


def test_the_policies_of_rlscheduler_on_lublins_workload(shared):
    log = np.loadtxt(shared / "data/swf/lublin_256.swf", comments=";")
    expected = pd.read_csv(shared / "reference/gpu/lublin/expected.csv")
    expected = expected[expected.first_row.astype(str).str.isdigit()]
    assert expected.policy.nunique() == 5
    for policy, first, want in expected.itertuples(index=False):
        jobs = log[int(first) :][:1024]
        zero = jobs[0, 1]
        order = {
            "FCFS": lambda t, _: t.submit_s,
            "SJF": lambda t, _: t.estimate_s,
            "WFP3": lambda t, _: -t.cores * (t.wait_s / t.estimate_s) ** 3,
            "UNICEP": lambda t, _: -(t.wait_s + 1e-15) / (t.estimate_s * np.log2(t.cores + 1e-15)),
            "F1": lambda t, _, zero=zero: t.cores * np.log10(t.estimate_s) + 870 * np.log10(t.submit_s + zero),
        }[policy]
        trace = pd.DataFrame({"submit": jobs[:, 1], "duration": jobs[:, 3], "cores": jobs[:, 4]})
        experiment = {"topology": {"clusters": {"hosts": {"name": "h", "cores": 256, "memory": 0}}}, "workload": trace, "output": {"tables": []}}
        assert simctl.run(experiment, order=order).summary.slowdown_mean.item() == pytest.approx(want, rel=1e-3), (policy, first)


def test_a_sweep_sets_a_policy_beside_a_built_in_one(one_core):
    results = simctl.run(one_core, {"sweep.scheduler.queue": ["fifo", "caller"]}, order=lambda tasks, now_s: tasks.estimate_s)
    # Long waits 90 s and Short 130 s; or Short 80 s and Long 95 s.
    assert dict(zip(results.summary["scheduler.queue"], results.summary.wait_mean_s * 3, strict=True)) == pytest.approx({"fifo": 220, "caller": 175})
    with pytest.raises(simctl.Error, match="sweep them"):
        simctl.compare([results, results])


def test_an_order_on_a_slurm_log_warns_that_backfilling_went_with_the_queue(one_core, recwarn):
    log = {**one_core, "workload": {"path": one_core["workload"].assign(user="u"), "jobs": "submitted"}}
    simctl.run(log, {"scheduler.backfill": "easy"}, order=lambda tasks, now_s: tasks.submit_s)
    assert not [w for w in recwarn if "slurm" in str(w.message)]
    with pytest.warns(simctl.SimctlWarning, match="replaces all of the queue slurm"):
        simctl.run(log, order=lambda tasks, now_s: tasks.submit_s)
