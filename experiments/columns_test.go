package experiments_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/testenv"
	"github.com/simctl/simctl/output"
)

// printNotes prints, for each table, what the metadata says of each column that pyarrow finds.
const printNotes = `
import json, pathlib, sys
import pyarrow.parquet as pq
tables = {}
for path in pathlib.Path(sys.argv[1]).glob("**/*.parquet"):
    notes = json.loads(pq.read_metadata(path).metadata[b"simctl.columns"])
    tables["summary" if path.stem == "summary" else path.parent.name] = {name: notes.get(name) for name in pq.read_schema(path).names}
json.dump(tables, sys.stdout)`

// unitOf gives the unit that a column's name implies, by the first of these words that it has.
func unitOf(column string) string {
	for _, pair := range [][2]string{
		{"ms", "ms"}, {"s", "s"}, {"mib", "MiB"}, {"w", "W"}, {"j", "J"}, {"kwh", "kWh"}, {"g", "g"}, {"kg", "kg"}, {"intensity", "g/kWh"},
		{"core_hours", "core-hours"}, {"gpu_hours", "GPU-hours"}, {"host_hours", "host-hours"}, {"cores", "cores"}, {"gpus", "GPUs"},
		{"allocation", "share"}, {"utilization", "share"}, {"share", "share"}, {"used", "share"},
	} {
		if strings.Contains("_"+column+"_", "_"+pair[0]+"_") {
			return pair[1]
		}
	}
	return ""
}

func TestEveryColumnHasItsDescriptionAndUnit(t *testing.T) {
	python := testenv.Python(t, "pyarrow")
	const host = "topology.clusters.east.hosts.a."
	swept := map[string]string{
		"until": "s", "output.warmup": "s", "failures.mtbf": "s", "failures.mttr.mean": "s", "scheduler.queue.half_life": "s",
		host + "cores": "cores", host + "gpus": "GPUs", host + "speed": "MHz", host + "power.idle": "W", "topology.clusters.east.carbon": "g/kWh",
	}
	text := "topology: topology.yaml\nworkload: {path: trace.csv, keep: [note, state]}\noutput: {tables: [" + strings.Join(output.Tables(), ", ") + "]}\n" +
		"sweep:\n  scheduler.queue.name: [fifo, fairshare]\n  output.warmup: [1s]\n  max_failures: [2]\n"
	for key := range swept {
		if !strings.Contains(text, key) {
			text += "  " + key + ": [100]\n"
		}
	}
	e := load(t, text, files{"trace.csv": "submit,duration,cores,note,state\n0,10,1,a,b\n"})
	execute(t, e, experiments.Options{})
	command := exec.Command(python, "-c", printNotes, e.Out)
	command.Stderr = os.Stderr
	var tables map[string]map[string]struct{ Description, Unit string }
	if err := json.Unmarshal(must(command.Output()), &tables); err != nil || len(tables) != len(output.Tables())+1 {
		t.Fatalf("got %v (%v), want every table", tables, err)
	}
	for table, columns := range tables {
		for name, note := range columns {
			want, isSwept := swept[name]
			if delete(swept, name); !isSwept {
				want = unitOf(name)
			}
			if note.Description == "" || note.Unit != want {
				t.Errorf("%s.%s has %+v, want a description and the unit %q", table, name, note, want)
			}
		}
	}
	if _, kept := tables["tasks"]["trace.state"]; !kept || len(swept) > 0 {
		t.Errorf("a kept column is missing, or these swept ones: %v", swept)
	}
}

func TestSweptWattsAreNotWeeks(t *testing.T) {
	const idle = "topology.clusters.east.hosts.a.power.idle: "
	for axis, want := range map[string]string{
		idle + "[100W, 150W]":                         "100W/0 150W/0",
		idle + "[100w]":                               "100w/0",
		idle + "{from: 100W, to: 150W, step: 50W}":    "100W/0 150W/0",
		"failures.mtbf: {from: 1w, to: 2w, step: 1w}": "604800sec/0 1.2096e+06sec/0",
	} {
		if diff := cmp.Diff(want, listing(load(t, base+"failures: {mtbf: 1d, mttr: 1h}\nsweep:\n  "+axis, nil))); diff != "" {
			t.Errorf("%s: %s", axis, diff)
		}
	}
}
