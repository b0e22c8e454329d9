package weighers_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/testenv"
)

const packing = `
topology: {clusters: {hosts: %q}}
workload: {path: %q, resample: {resource: gpus, share: 1.3}, stay: true}
scheduler: {backfill: greedy, max_wait: 0s, placement: %s}
seeds: 10
output: {tables: []}
`

// With -v this tries every list, and prints the figures of docs/validation.md.
func TestGPUPoliciesAllocateWhatIsPublished(t *testing.T) {
	data := testenv.Shared(t, "data/alibaba-gpu")
	expected, err := os.ReadFile(testenv.Shared(t, "reference/gpu/fgd/expected.csv"))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(bytes.NewReader(expected)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	ours := map[string]string{"Random": "{name: Random, random_device: true}", "DotProd": "DotProduct", "BestFit": "GpuBestFit"}
	for _, row := range rows {
		list, policy := row[0], row[1]
		if row[2] != "130" || list != "default" && !testing.Verbose() {
			continue
		}
		if name, ok := ours[policy]; ok {
			policy = name
		}
		text := fmt.Sprintf(packing, filepath.Join(data, "openb_node_list_gpu_node.csv"), filepath.Join(data, "openb_pod_list_"+list+".csv"), policy)
		got := meanAllocation(t, text)
		want, _ := strconv.ParseFloat(row[4], 64)
		t.Logf("%s, %s: %.2f%%, published %.2f%%", list, policy, got, want)
		if !(math.Abs(got-want) <= 0.75) {
			t.Errorf("%s, %s: that is more than 0.75 points off", list, policy)
		}
	}
}

func meanAllocation(t *testing.T, experiment string) (percent float64) {
	path := filepath.Join(t.TempDir(), "packing.yaml")
	if err := os.WriteFile(path, []byte(experiment), 0o600); err != nil {
		t.Fatal(err)
	}
	e, err := experiments.Load(t.Context(), path, experiments.DefaultRegistry())
	if err != nil {
		t.Fatal(err)
	}
	results, err := e.Execute(t.Context(), experiments.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range results {
		share, _ := r.Record.Summary.Get("gpu_allocation_max")
		percent += 100 * share / float64(len(results))
	}
	return percent
}
