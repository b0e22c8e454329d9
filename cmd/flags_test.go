package cmd

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/scheduler"
)

const flagInputs = `
-- e.yaml --
topology: {clusters: {hosts: {name: h, count: 2, cores: 4, memory: 8GiB}}}
workload: trace.csv
-- sweep.yaml --
topology: {clusters: {hosts: {name: h, count: 2, cores: 4, memory: 8GiB}}}
workload: trace.csv
sweep: {scheduler: [Mem, BestFit]}
-- trace.csv --
submit,duration,cores
0,1h,4
0,1h,4
0,1h,4
-- opendc.json --
{"topologies": [{"clusters": [{"hosts": [{"cpu": {"coreCount": 4, "coreSpeed": 1000}, "memory": {"size": "8 GiB"}}]}]}],
 "workloads": [{"type": "inline", "tasks": [{"id": 0, "name": "a", "submissionTime": 0, "duration": "1 hours", "cpuCoreCount": 1,
   "cpuCapacity": 1000, "memory": 64, "fragments": [{"duration": "1 hours", "cpuUsage": 500}]}]}]}
-- taken.csv --
-- taken.yaml --
`

// A flagTrial is a command, and a flag to add to it that must change what it prints or writes.
type flagTrial struct {
	before  string // a command that prepares the folder
	command string
	flag    string
	instead string // what stands in the flag's place for comparison
}

const (
	runOnce   = "run e.yaml --out out"
	runSweep  = "run sweep.yaml --out out"
	sizeHosts = "size e.yaml --vary topology.clusters.hosts.count=1..9 --target wait_max_s<=1h"
	submitTwo = "submit e.yaml --dry-run --set seeds=4 --shards 2"
)

// In a flag, RUN stands for the id of one of the runs in out.
var flagTrials = []flagTrial{
	{flag: "--version"},
	{command: "run e.yaml", flag: "--out elsewhere"},
	{command: "run e.yaml", flag: "--set until=1m"},
	{command: "run e.yaml", flag: "--json"},
	{command: "run e.yaml", flag: "--quiet"},
	{command: "run e.yaml", flag: "--cpuprofile cpu.pprof"},
	{command: "run e.yaml", flag: "--memprofile memory.pprof"},
	{command: "run e.yaml --set seeds=2", flag: "--shard 0/2", instead: "--shard 1/2"},
	{command: "run e.yaml --set scheduler.placement.weighers=Misleading", flag: "--audit"},
	{before: runOnce, command: runOnce, flag: "--force"},
	{command: "validate e.yaml", flag: "--set seeds=2"},
	{command: "init study", flag: "--from trace.csv"},
	{command: "init study --from trace.csv", flag: "--set workload.limit=1"},
	{command: "trace inspect trace.csv", flag: "--json"},
	{command: "trace inspect trace.csv", flag: "--set workload.limit=1"},
	{command: "trace convert trace.csv taken.csv", flag: "--force"},
	{command: "trace convert trace.csv new.csv", flag: "--set workload.limit=1"},
	{command: "trace generate taken.csv", flag: "--force"},
	{command: "trace generate new.csv", flag: "--seed 1"},
	{command: "trace generate new.csv", flag: "--set workload.generate.tasks=7"},
	{command: "import opendc opendc.json taken.yaml", flag: "--force"},
	{command: "submit e.yaml --shards 1", flag: "--dry-run"},
	{command: "submit e.yaml --dry-run --set seeds=4", flag: "--shards 2", instead: "--shards 3"},
	{command: submitTwo, flag: "--force"},
	{command: submitTwo, flag: "--out elsewhere"},
	{command: submitTwo, flag: "--set until=1m"},
	{before: runSweep, command: "compare out", flag: "--baseline scheduler=BestFit"},
	{before: runSweep, command: "compare out", flag: "--format csv"},
	{before: runSweep, command: "compare out", flag: "--metric tasks"},
	{before: runSweep, command: "compare out", flag: "--replicates scheduler"},
	{before: runSweep, command: "report out", flag: "--baseline scheduler=BestFit"},
	{before: runSweep, command: "report out", flag: "--metric tasks"},
	{before: runSweep, command: "report out", flag: "--out page.html"},
	{before: runSweep, command: "report out --out page.html", flag: "--run RUN"},
	{before: runOnce, command: "explain out", flag: "--task 2", instead: "--task 1"},
	{before: runOnce, command: "explain out --task 2", flag: "--json"},
	{before: runSweep, command: "explain out --task 2", flag: "--run RUN"},
	{command: "size e.yaml --target wait_max_s<=1h", flag: "--vary topology.clusters.hosts.count=1..9", instead: "--vary topology.clusters.hosts.count=3..9"},
	{command: sizeHosts, flag: "--target wait_max_s<=1m"},
	{command: sizeHosts, flag: "--step 2"},
	{command: sizeHosts, flag: "--set workload.limit=1"},
	{command: sizeHosts, flag: "--out elsewhere"},
	{command: sizeHosts, flag: "--json"},
	{command: sizeHosts, flag: "--quiet"},
	{command: "completion bash", flag: "--no-descriptions"},
	{command: "completion fish", flag: "--no-descriptions"},
	{command: "completion powershell", flag: "--no-descriptions"},
	{command: "completion zsh", flag: "--no-descriptions"},
}

// jobsTrials are apart, since --jobs must change no result.
var jobsTrials = []flagTrial{{command: "run e.yaml", flag: "--jobs 3"}, {command: sizeHosts, flag: "--jobs 3"}}

// captureTrials need stand-ins for Slurm's commands, so capture_test.go carries them out.
var captureTrials = []flagTrial{{command: "capture site", flag: "--anonymize"}, {command: "capture site", flag: "--days 7"}}

func TestEachFlagHasATrial(t *testing.T) {
	root, tried := newRoot(experiments.DefaultRegistry()), map[string]bool{}
	root.InitDefaultVersionFlag()
	for _, trial := range slices.Concat(flagTrials, jobsTrials, captureTrials) {
		command, _, err := root.Find(strings.Fields(trial.command))
		if err != nil {
			t.Fatal(err)
		}
		tried[command.CommandPath()+" "+strings.Fields(trial.flag)[0]] = true
	}
	var visit func(*cobra.Command)
	visit = func(command *cobra.Command) {
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			name := command.CommandPath() + " --" + flag.Name
			if !tried[name] {
				t.Errorf("%s has no trial", name)
			}
			delete(tried, name)
		})
		for _, child := range command.Commands() {
			visit(child)
		}
	}
	if visit(root); len(tried) > 0 {
		t.Errorf("there are trials of flags that were not found: %v", tried)
	}
}

func TestEachFlagChangesWhatACommandDoes(t *testing.T) {
	t.Setenv("PATH", "") // so that submit finds no Slurm
	for _, trial := range flagTrials {
		t.Run(trial.command+" "+trial.flag, func(t *testing.T) {
			t.Chdir(t.TempDir())
			_, without := trial.effects(t, trial.instead)
			if _, again := trial.effects(t, trial.instead); again != without {
				t.Fatalf("the command differs from itself:\n%s\n%s", without, again)
			}
			if status, with := trial.effects(t, trial.flag); status == exitBadInput || with == without {
				t.Errorf("the flag is refused, or changes nothing:\n%s", with)
			}
		})
	}
}

// wallTime matches how long a command says it took.
var wallTime = regexp.MustCompile(`(?i)took \S+`)

// effects gives the command in the working directory, from which all but the inputs is removed first. It
// returns the exit status, and a text of that, what was printed, and the files.
func (trial flagTrial) effects(t *testing.T, flag string) (status int, effects string) {
	layInputs(t)
	registry := withWeigher(t, "Misleading", misleading{})
	if trial.before != "" {
		if status, printed := give(t, registry, trial.before); status != exitDone {
			t.Fatal(printed)
		}
	}
	if runs, _ := os.ReadDir("out/runs"); len(runs) > 0 {
		flag = strings.ReplaceAll(flag, "RUN", strings.TrimSuffix(runs[0].Name(), ".json"))
	}
	status, printed := give(t, registry, trial.command+" "+flag)
	effects = fmt.Sprintln(status, wallTime.ReplaceAllString(printed, ""))
	err := fs.WalkDir(os.DirFS("."), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(path, ".json") { // A run's record has its wall time.
			return err
		}
		content, err := os.ReadFile(path)
		effects += fmt.Sprintf("%s %x\n", path, sha256.Sum256(content))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return status, effects
}

func layInputs(t *testing.T) {
	entries, _ := os.ReadDir(".")
	for _, entry := range entries {
		if err := os.RemoveAll(entry.Name()); err != nil {
			t.Fatal(err)
		}
	}
	if err := txtar.Write(txtar.Parse([]byte(flagInputs)), "."); err != nil {
		t.Fatal(err)
	}
}

func give(t *testing.T, registry *scheduler.Registry, line string) (status int, printed string) {
	file, err := os.Create(filepath.Join(t.TempDir(), "printed"))
	if err != nil {
		t.Fatal(err)
	}
	defer func(usual *os.File) { os.Stdout = usual }(os.Stdout)
	os.Stdout = file // The completion commands take their writer as they are made.
	root := newRoot(registry)
	root.SetArgs(append([]string{}, strings.Fields(line)...)) // With nil, cobra would read os.Args.
	root.SetErr(file)
	status = execute(t.Context(), root)
	text, err := os.ReadFile(file.Name())
	if err = errors.Join(err, file.Close()); err != nil {
		t.Fatal(err)
	}
	return status, string(text)
}

func withWeigher(t *testing.T, name string, weigher scheduler.Weigher) *scheduler.Registry {
	registry := experiments.DefaultRegistry()
	build := func(scheduler.NoOptions) scheduler.Weigher { return weigher }
	if err := registry.Add(scheduler.WeigherPlugin(name, "for a test", scheduler.NoOptions{}, build)); err != nil {
		t.Fatal(err)
	}
	return registry
}

// misleading is a weigher whose key disagrees with its values, which only an audit finds.
type misleading struct{}

func (misleading) Weigh(h *scheduler.HostView, _ *scheduler.Request) float64 {
	return float64(h.Index())
}
func (misleading) Key(h *scheduler.HostView) float64 { return -float64(h.Index()) }

// A meeting is a weigher that holds each run up until three are under way.
type meeting struct {
	mutex   sync.Mutex
	present int
	full    chan struct{}
}

func (m *meeting) Weigh(*scheduler.HostView, *scheduler.Request) float64 {
	m.mutex.Lock()
	if m.present++; m.present == 3 {
		close(m.full)
	}
	m.mutex.Unlock()
	select {
	case <-m.full:
		return 0
	case <-time.After(20 * time.Second):
		panic("the other runs did not come")
	}
}

func TestJobsSetsHowManyRunsAreUnderWay(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // The default is then one run at a time.
	for _, trial := range jobsTrials {
		t.Chdir(t.TempDir())
		layInputs(t)
		m := &meeting{full: make(chan struct{})}
		status, printed := give(t, withWeigher(t, "Meeting", m), trial.command+" --set seeds=3 --set scheduler.placement.weighers=Meeting "+trial.flag)
		if status != exitDone || m.present < 3 {
			t.Errorf("%s: exit status %d, after %d weighings:\n%s", trial.command, status, m.present, printed)
		}
	}
}
