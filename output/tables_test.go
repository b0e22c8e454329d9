package output_test

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/simctl/simctl/internal/parquetout/parquettest"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/sim"
)

type row = parquettest.Row

// wantRows returns what each table of study holds. An int stands for an integer column.
func wantRows() map[string][]row {
	samples := func(subject, quiet, busy string) []row {
		return []row{{
			"run": "r1", "time_ms": 60000, "timestamp": 1_700_000_060_000, subject: quiet,
			"tasks_running": 0, "tasks_waiting": 0, "tasks_completed": 0, "hosts_up": 0, "hosts_active": 0,
			"cores_allocated": 0.0, "memory_allocated_mib": 0, "gpus_allocated": 0.0, "gpus_stranded": 0.0, "hosts_asleep": 0,
			"carbon_intensity": nil, "cpu_utilization": 0.0, "power_w": 0.0, "energy_j": 0.0, "carbon_g": nil,
		}, {
			"run": "r1", "time_ms": 60000, "timestamp": 1_700_000_060_000, subject: busy,
			"tasks_running": 1, "tasks_waiting": 2, "tasks_completed": 3, "hosts_up": 5, "hosts_active": 4,
			"cores_allocated": 7.5, "memory_allocated_mib": 2560, "gpus_allocated": 1.25, "gpus_stranded": 0.75, "hosts_asleep": 1,
			"carbon_intensity": 50.0, "cpu_utilization": 0.25, "power_w": 120.0, "energy_j": 7200.0, "carbon_g": 0.1,
		}}
	}
	tables := map[string][]row{
		"tasks": {{
			"run": "r1", "task_id": "007", "tenant": "physics", "priority": 9, "replicas": 5,
			"cores": 1.5, "memory_mib": 512, "gpus": 0.25, "selector": "disk=ssd", "duration_ms": 20000, "estimate_ms": 30000,
			"state": "completed", "reason": nil, "submit_ms": 1000, "ready_ms": 1500, "start_ms": 2500, "finish_ms": 51500,
			"wait_ms": 22000, "run_ms": 28000, "lost_ms": 8000, "slowdown": 2.5, "attempts": 4, "task_failures": 2, "preemptions": 1,
			"host": "b-0", "energy_j": 900.0, "carbon_g": 0.0125, "deadline_ms": 90000, "recorded_wait_ms": 700,
		}, {
			"run": "r1", "task_id": `任务, "big"`, "tenant": "default", "priority": 0, "replicas": 1,
			"cores": 99.0, "memory_mib": 0, "gpus": 0.0, "selector": nil, "duration_ms": 1, "estimate_ms": 1,
			"state": "rejected", "reason": "too large", "submit_ms": 2000, "ready_ms": nil, "start_ms": nil, "finish_ms": 2000,
			"wait_ms": 0, "run_ms": 0, "lost_ms": 0, "slowdown": nil, "attempts": 0, "task_failures": 0, "preemptions": 0,
			"host": nil, "energy_j": 0.0, "carbon_g": 0.0, "deadline_ms": nil, "recorded_wait_ms": nil,
		}},
		"attempts": {{
			"run": "r1", "task_id": "007", "attempt": 2, "host": "b-0", "replicas": 5, "start_ms": 2500, "end_ms": 4000, "outcome": "preempted", "devices": "0,1", "lost_ms": 1200,
		}},
		"hosts": {{
			"run": "r1", "host": "a-0", "cluster": "dark", "rack": "a-r0", "cores": 0.5, "memory_mib": 64, "gpus": 0.0,
			"attempts": 0, "host_failures": 0, "downtime_ms": 0, "cpu_allocation": 0.0, "cpu_utilization": 0.0,
			"gpu_allocation": nil, "stolen_core_hours": 0.0, "energy_j": 0.0, "carbon_g": nil, "wakes": nil, "asleep_ms": nil,
		}, {
			"run": "r1", "host": "b-0", "cluster": "green", "rack": "b-r0", "cores": 16.0, "memory_mib": 4096, "gpus": 2.0,
			"attempts": 4, "host_failures": 2, "downtime_ms": 300, "cpu_allocation": 0.5, "cpu_utilization": 0.25,
			"gpu_allocation": 0.125, "stolen_core_hours": 1.5, "energy_j": 7200.0, "carbon_g": 0.1, "wakes": 2, "asleep_ms": 900,
		}},
		"outages":         {{"run": "r1", "host": "b-0", "start_ms": 4000, "end_ms": 4300}},
		"cluster_samples": samples("cluster", "dark", "green"),
		"host_samples":    samples("host", "a-0", "b-0"),
		"tenants": {{
			"run": "r1", "tenant": "default", "tasks": 0, "completed": 0, "rejected": 0, "failed": 0, "expired": 0, "skipped": 0, "unfinished": 0, "timed_out": 0, "cancelled": 0,
			"wait_mean_s": nil, "wait_p50_s": nil, "wait_p95_s": nil, "wait_p99_s": nil, "wait_max_s": nil,
			"core_hours": 0.0, "gpu_hours": 0.0, "dominant_share": nil, "preemptions": 0,
		}, {
			"run": "r1", "tenant": "physics", "tasks": 21, "completed": 1, "rejected": 2, "failed": 3, "expired": 4, "skipped": 5, "unfinished": 6, "timed_out": 18, "cancelled": 19,
			"wait_mean_s": 40.0, "wait_p50_s": 50.0, "wait_p95_s": 95.0, "wait_p99_s": 99.0, "wait_max_s": 100.0,
			"core_hours": 7.5, "gpu_hours": 8.5, "dominant_share": 0.25, "preemptions": 9,
		}},
		"tenant_samples": {{
			"run": "r1", "time_ms": 60000, "timestamp": 1_700_000_060_000, "tenant": "default",
			"tasks_running": 0, "tasks_waiting": 0, "tasks_completed": 0, "cores_allocated": 0.0, "memory_allocated_mib": 0, "gpus_allocated": 0.0,
			"dominant_share": 0.0, "fair_share": nil, "guarantee_used": nil, "hosts_held": nil,
		}, {
			"run": "r1", "time_ms": 60000, "timestamp": 1_700_000_060_000, "tenant": "physics",
			"tasks_running": 1, "tasks_waiting": 2, "tasks_completed": 3, "cores_allocated": 7.5, "memory_allocated_mib": 2560, "gpus_allocated": 1.25,
			"dominant_share": 0.25, "fair_share": 0.5, "guarantee_used": 1.5, "hosts_held": 4,
		}},
		"summary": {{
			"run": "r0", "seed": 42, "tasks": 0, "completed": 0, "rejected": 0, "failed": 0, "expired": 0, "skipped": 0, "unfinished": 0, "timed_out": 0, "cancelled": 0,
			"makespan_s": 0.0, "wait_mean_s": nil, "wait_p50_s": nil, "wait_p95_s": nil, "wait_p99_s": nil, "wait_max_s": nil,
			"slowdown_mean": nil, "recorded_wait_mean_s": nil, "recorded_wait_p95_s": nil,
			"cpu_allocation": nil, "memory_allocation": nil, "gpu_allocation": nil, "cpu_utilization": nil, "gpu_allocation_max": nil, "stranded_gpu_hours": nil,
			"wakes": nil, "asleep_host_hours": nil,
			"hosts_active_mean": nil, "hosts_active_max": 0, "blocked_free_core_hours": 0.0,
			"energy_kwh": 0.0, "idle_host_energy_kwh": 0.0, "carbon_kg": nil,
			"purchase_cost": nil, "embodied_kg": nil, "total_cost": nil, "total_carbon_kg": nil,
			"host_failures": 0, "task_failures": 0, "preemptions": 0, "lost_core_hours": 0.0, "lost_gpu_hours": nil, "deadlines_missed": nil,
		}, {
			"run": "r1", "seed": 42, "tasks": 21, "completed": 1, "rejected": 2, "failed": 3, "expired": 4, "skipped": 5, "unfinished": 6, "timed_out": 18, "cancelled": 19,
			"makespan_s": 51.5, "wait_mean_s": 1.0 / 3, "wait_p50_s": 50.0, "wait_p95_s": 95.0, "wait_p99_s": 99.0, "wait_max_s": 100.0,
			"slowdown_mean": 2.5, "recorded_wait_mean_s": 0.7, "recorded_wait_p95_s": 0.95,
			"cpu_allocation": 0.1, "memory_allocation": 0.2, "gpu_allocation": 0.3, "cpu_utilization": 0.4, "gpu_allocation_max": 0.625, "stranded_gpu_hours": 3.5,
			"wakes": 2, "asleep_host_hours": 0.25,
			"hosts_active_mean": 1.5, "hosts_active_max": 7, "blocked_free_core_hours": 8.0,
			"energy_kwh": 9.0, "idle_host_energy_kwh": 10.0, "carbon_kg": 11.0,
			"purchase_cost": nil, "embodied_kg": 2.0, "total_cost": nil, "total_carbon_kg": 13.0,
			"host_failures": 12, "task_failures": 13, "preemptions": 14, "lost_core_hours": 15.0, "lost_gpu_hours": 2.5, "deadlines_missed": 16,
		}},
	}
	maps.Copy(tables["cluster_samples"][0], row{"grid_power_w": 0.0, "grid_energy_j": 0.0, "cost": nil, "price": nil, "battery_kwh": nil, "power_cap_w": nil})
	maps.Copy(tables["cluster_samples"][1], row{"grid_power_w": 150.0, "grid_energy_j": 9000.0, "cost": -0.001, "price": -0.4, "battery_kwh": 6.0, "power_cap_w": 800.0})
	maps.Copy(tables["summary"][0], row{"grid_kwh": 0.0, "peak_power_w": nil, "cost": nil, "battery_end_kwh": nil})
	maps.Copy(tables["summary"][1], row{"grid_kwh": 20.0, "peak_power_w": 21.0, "cost": -22.0, "battery_end_kwh": 23.0})
	for _, r := range tables["host_samples"] {
		delete(r, "tasks_waiting")
	}
	for _, rows := range tables {
		for _, r := range rows {
			for name, cell := range r {
				if n, ok := cell.(int); ok {
					r[name] = int64(n)
				}
			}
		}
	}
	return tables
}

// readTable returns the summary, or a run's part of another table.
func readTable(t *testing.T, dir, table, run string) parquettest.Table {
	t.Helper()
	if table == "summary" {
		return parquettest.ReadFile(t, filepath.Join(dir, "summary.parquet"))
	}
	return parquettest.ReadFile(t, filepath.Join(dir, table, run+".parquet"))
}

func TestEveryCellHasItsValueOrNull(t *testing.T) {
	dir, want := study(t), wantRows()
	for _, name := range append(output.Tables(), "summary") {
		got := readTable(t, dir, name, "r1")
		if diff := cmp.Diff(want[name], got.Rows); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
		if version := got.Metadata["simctl.format_version"]; version != "1" {
			t.Errorf("%s has format version %q, want 1", name, version)
		}
	}
}

func TestATableWithoutRowsHasTheSameColumns(t *testing.T) {
	dir := study(t)
	for _, name := range output.Tables() {
		empty, full := readTable(t, dir, name, "r0"), readTable(t, dir, name, "r1")
		if len(empty.Rows) != 0 || !slices.Equal(empty.Columns, full.Columns) {
			t.Errorf("%s has %d rows of %q, want none of %q", name, len(empty.Rows), empty.Columns, full.Columns)
		}
	}
}

func TestWithoutCalendarOrCarbonThoseColumnsAreNull(t *testing.T) {
	run, dir := emptyRun(), t.TempDir()
	run.cfg.Trace.Tenants = []string{"default"}
	task := &fullRun(t).cfg.Trace.Tasks[1]
	run.emit = func(s sim.Sink) error {
		check(t, s.Task(&sim.TaskRecord{Task: task, Joules: 5}))
		return s.ClusterSample(&sim.Sample{Time: 1000, Joules: 5})
	}
	run.commit(t, open(t, dir), "r1", "tasks", "cluster_samples")
	for table, columns := range map[string][]string{"tasks": {"carbon_g"}, "cluster_samples": {"timestamp", "carbon_g"}} {
		got := readTable(t, dir, table, "r1").Rows[0]
		for _, column := range columns {
			if cell, ok := got[column]; !ok || cell != nil {
				t.Errorf("%s.%s is %v, want null", table, column, cell)
			}
		}
	}
}

func TestTheSameRecordsGiveTheSameBytes(t *testing.T) {
	if !maps.Equal(contents(t, study(t)), contents(t, study(t))) {
		t.Error("two folders of the same runs differ")
	}
}
