package experiments_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/testenv"
)

// Tiresias knows only the total of GPUs, so the answers hold however those are divided into hosts.
func TestCompletionsEqualTiresias(t *testing.T) {
	queues := map[string]string{"fifo": "fifo", "srtf": "srtf", "srsf": "{name: srtf, by: gpu_time}", "las_prompt": "{name: las, thresholds: [3250s, 7200s]}"}
	for name, gpus := range map[string]int{"60_job": 12, "gput1000": 64} {
		for column, queue := range queues {
			for _, perHost := range []int{gpus, 4} {
				t.Run(fmt.Sprint(name, "/", column, "/", perHost), func(t *testing.T) {
					text := must(os.ReadFile(testenv.Shared(t, "reference/gpu/tiresias/expected-"+name+".csv")))
					want := must(csv.NewReader(bytes.NewReader(text)).ReadAll())
					e := load(t, fmt.Sprintf(`
topology: {clusters: {hosts: {name: h, count: %d, cores: 64, memory: 1GiB, gpus: %d}}}
workload: %q
scheduler: {queue: %s}
output: {tables: [tasks]}`, gpus/perHost, perHost, testenv.Shared(t, "reference/gpu/tiresias/trace-"+name+".csv"), queue), nil)
					execute(t, e, experiments.Options{})
					ends := map[any]any{}
					for _, row := range rowsOf(t, e, "tasks") {
						ends[row["task_id"]] = row["finish_ms"]
					}
					if len(ends) != len(want)-1 {
						t.Fatalf("found %d tasks, want %d", len(ends), len(want)-1)
					}
					for _, job := range want[1:] {
						if seconds := must(strconv.ParseInt(job[slices.Index(want[0], column)], 10, 64)); ends[job[0]] != 1000*seconds {
							t.Fatalf("job %s is the first to differ: it ends at %v ms, want %d s", job[0], ends[job[0]], seconds)
						}
					}
				})
			}
		}
	}
}
