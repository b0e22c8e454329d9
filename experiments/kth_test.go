package experiments_test

import (
	"compress/gzip"
	"encoding/csv"
	"os"
	"strconv"
	"testing"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/testenv"
)

// TestKTHStartsEqualOtherSimulators replays eleven months of the KTH SP2 log on its 100 processors.
func TestKTHStartsEqualOtherSimulators(t *testing.T) {
	const jobs = 28481
	for name, backfill := range map[string]string{"fcfs": "none", "easy": "easy"} {
		t.Run(name, func(t *testing.T) {
			want := gunzipCSV(t, testenv.Shared(t, "reference/kth/"+name+".csv.gz"))[1:]
			e := load(t, `
topology: {clusters: {hosts: {name: node, count: 100, cores: 1, memory: 1GiB}}}
workload: `+strconv.Quote(testenv.Shared(t, "data/swf/KTH-SP2-filtered.swf"))+`
scheduler: {queue: fifo, backfill: `+backfill+`}
output: {tables: [tasks]}`, nil)
			execute(t, e, experiments.Options{})
			starts := map[any]any{}
			for _, row := range rowsOf(t, e, "tasks") {
				starts[row["task_id"]] = row["start_ms"]
			}
			if len(starts) != jobs || len(want) != jobs {
				t.Fatalf("found %d tasks and %d answers, want %d", len(starts), len(want), jobs)
			}
			for _, job := range want {
				seconds, err := strconv.ParseInt(job[1], 10, 64)
				if got := starts[job[0]]; err != nil || got != 1000*seconds {
					t.Fatalf("job %s is the first to differ: it starts at %v ms, want %s s", job[0], got, job[1])
				}
			}
		})
	}
}

func gunzipCSV(t *testing.T, path string) [][]string {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	text, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(text).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return records
}
