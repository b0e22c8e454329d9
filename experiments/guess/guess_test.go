package guess_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/experiments/guess"
	"github.com/simctl/simctl/internal/testenv"
	"github.com/simctl/simctl/trace"
	"github.com/simctl/simctl/trace/tracefile"
)

func TestNoTaskIsRejected(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	tracePath, experimentPath := filepath.Join(dir, "t.csv"), filepath.Join(dir, "e.yaml")
	testenv.Property(t, func(t *rapid.T) {
		must := func(err error) {
			if err != nil {
				t.Fatal(err)
			}
		}
		pick := func(values ...string) string { return rapid.SampledFrom(values).Draw(t, "value") }
		text := "submit,duration,cores,memory_mib,gpus,replicas,recorded_wait,selector\n"
		for range rapid.IntRange(1, 8).Draw(t, "tasks") {
			text += fmt.Sprintf("%s,%s,%s,%s,%s,%s,%s,%s\n", pick("0", "5", "50"), pick("0", "10"), pick("0.3", "1", "7", "130.5"),
				pick("0", "1", "70000"), pick("0", "0.35", "1", "5"), pick("1", "3", "40"), pick("", "0", "20"),
				pick("", "partition=a", "partition=b", "partition=c|a", "partition=a d=*", "d=null|~", "d=x d=[y]"))
		}
		must(os.WriteFile(tracePath, []byte(text), 0o666))
		loaded, err := tracefile.Read(tracePath, tracefile.Options{})
		must(err)
		if loaded.Format = pick("native", "swf", "sacct"); loaded.Format == "sacct" {
			loaded.Partitions = []tracefile.Partition{{Name: "a", Nodes: []string{"n1", "n2"}}, {Name: "b", Nodes: []string{"n2"}}}
		}
		text, err = guess.For(loaded).Experiment("t.csv", nil)
		must(err)
		if gpus := slices.ContainsFunc(loaded.Trace.Tasks, func(t trace.Task) bool { return t.Request.GPUs > 0 }); gpus != strings.Contains(text, "placement: FGD") {
			t.Fatalf("want FGD just if a task asks for GPUs, got\n%s", text)
		}
		must(os.WriteFile(experimentPath, []byte(text), 0o666))
		experiment, err := experiments.Load(ctx, experimentPath, experiments.DefaultRegistry())
		must(err)
		if rejections, err := experiment.Runs[0].Rejections(); err != nil || len(rejections) > 0 || len(experiment.Warnings) > 0 {
			t.Fatalf("%v %v %q with\n%s", err, rejections, experiment.Warnings, text)
		}
	})
}

func TestEachNodeOfAJobGetsAHost(t *testing.T) {
	// The job's four cores would fit on one host.
	for _, place := range []string{"|", "p|", "p|n1"} {
		path := filepath.Join(t.TempDir(), "jobs.txt")
		if err := os.WriteFile(path, []byte("JobID|Submit|Elapsed|NNodes|NCPUS|Partition|NodeList\n"+
			"1|2024-03-01T10:00:00|00:01:00|4|4|"+place+"\n2|2024-03-01T11:00:00|00:01:00|1|16|"+place+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		loaded, err := tracefile.Read(path, tracefile.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if hosts, _ := guess.For(loaded).Size(); hosts != 4 {
			t.Errorf("%d hosts for %q, want 4", hosts, place)
		}
	}
}

func TestAnSWFHeaderGivesTheNodes(t *testing.T) {
	for header, want := range map[string][2]int{ // hosts and cores, for a job of 10 processors
		"; MaxNodes: 4\n; MaxProcs: 64":        {4, 64},
		"; MaxProcs: 14 (8 6)\r\n;maxnodes: 4": {4, 14},
		"; MaxNodes: 2\n; MaxProcs: 8":         {3, 12},
		"; MaxNodes: 4":                        {10, 10},
		"; MaxNodes: 4\n; MaxProcs: 1,024":     {10, 10},
		"; MaxNodes: 64\n; MaxProcs: 4":        {10, 10},
	} {
		path := filepath.Join(t.TempDir(), "log.swf")
		if err := os.WriteFile(path, []byte(header+"\n1 0 -1 60 10 -1 -1 10 60 -1 1 1 1 1 1 1 -1 -1\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		loaded, err := tracefile.Read(path, tracefile.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if hosts, capacity := guess.For(loaded).Size(); [2]int{hosts, int(capacity.Cores.Float())} != want {
			t.Errorf("%q: %d hosts with %v cores, want %v", header, hosts, capacity.Cores.Float(), want)
		}
	}
}
