package experiments_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/testenv"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/sim"
)

func TestAlibabasPodsRunOnItsNodes(t *testing.T) {
	pods, nodes := testenv.Shared(t, "data/alibaba-gpu/openb_pod_list_default.csv"), testenv.Shared(t, "data/alibaba-gpu/openb_node_list_all_node.csv")
	text, err := os.ReadFile(pods)
	if err != nil {
		t.Fatal(err)
	}
	// In a copy, every pod that wants at most one GPU names its models.
	lines, models := strings.Split(string(text), "\n"), map[string][]string{}
	for i, line := range lines {
		if cells := strings.Split(line, ","); len(cells) > 5 && cells[3] == "1" {
			cells[5] = []string{"T4", "V100M16|V100M32", "G2"}[i%3]
			lines[i], models[cells[0]] = strings.Join(cells, ","), strings.Split(cells[5], "|")
		}
	}
	dir := t.TempDir()
	for name, text := range map[string]string{
		"specs.csv": strings.Join(lines, "\n"),
		"e.yaml":    fmt.Sprintf("topology: {clusters: [{hosts: %q}]}\nscheduler: BestFit\nworkload: specs.csv\nsweep: {workload.path: [%q, specs.csv]}", nodes, pods),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	e, err := experiments.Load(t.Context(), filepath.Join(dir, "e.yaml"), experiments.DefaultRegistry())
	if err != nil {
		t.Fatal(err)
	}
	for i, run := range e.Runs {
		cfg, err := run.Config()
		if err != nil || len(cfg.Topology.Hosts) != 1523 || cfg.Topology.Capacity().GPUs != 6212*units.GPU {
			t.Fatalf("%d hosts (%v), want 1,523 with 6,212 GPUs", len(cfg.Topology.Hosts), err)
		}
		cfg.Audit = true
		fractions, elsewhere := 0, 0
		summary, err := sim.Run(t.Context(), cfg, sim.Sink{Attempt: func(a *sim.AttemptRecord) error {
			if a.Task.Request.GPUs%units.GPU != 0 {
				fractions++
			}
			if wanted := models[a.Task.ID]; wanted != nil && !slices.Contains(wanted, cfg.Topology.Hosts[a.Host].Labels["model"][0]) {
				elsewhere++
			}
			return nil
		}})
		if err != nil || summary.States[sim.Completed] != summary.Tasks || fractions < 1000 || (elsewhere == 0) != (i == 1) {
			t.Errorf("run %d: states %v, %d fractions, %d on other models; %v", i, summary.States, fractions, elsewhere, err)
		}
	}
}
