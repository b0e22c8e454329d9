package cmd_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/simctl/simctl/internal/testenv"
)

const phillipsHeader = "workload.header=[JobID, JobIDRaw, Cluster, Partition, QOS, Account, Group, GID, User, UID, Submit, Eligible, " +
	"Start, End, Elapsed, ExitCode, State, NNodes, NCPUS, ReqCPUS, ReqMem, ReqTRES, AllocTRES, Timelimit, NodeList, JobName]"

var publicWorkloads = []struct {
	path, format string
	outs         []string // what it converts to without loss
	set          []string
}{
	{path: "opendc/surf-week", format: "opendc", outs: []string{"folder"}},
	{path: "opendc/bitbrains-small", format: "opendc", outs: []string{"folder"}},
	{path: "opendc/bitbrains-gen1", format: "opendc", outs: []string{"folder"}},
	{path: "opendc/bitbrains-gen2", format: "opendc", outs: []string{"folder"}},
	{path: "opendc/workflow", format: "opendc", outs: []string{"folder"}},
	{path: "opendc/tasks-100k", format: "opendc", outs: []string{"folder"}},
	{path: "opendc/fragments-10m", format: "opendc", outs: []string{"folder"}},
	{path: "opendc/small-gpu", format: "opendc", outs: []string{"folder"}},
	{path: "swf/KTH-SP2.swf", format: "swf", outs: []string{"t.csv"}},
	{path: "swf/KTH-SP2-filtered.swf", format: "swf", outs: []string{"t.parquet"}},
	{path: "sacct/xdmod-phillips.log", format: "sacct", outs: []string{"t.csv", "t.parquet"}, set: []string{"--set", phillipsHeader}},
	{path: "alibaba-gpu/openb_pod_list_default.csv", format: "alibaba-gpu", outs: []string{"t.csv", "t.parquet"}},
	{path: "azure/vmtable.csv.gz", format: "azure", outs: []string{"t.csv.gz", "t.parquet"}},
	{path: "wtf/shell", format: "wtf", outs: []string{"t.csv", "t.parquet"}},
	{path: "batsim/test_batsim_paper_workload_seed1.json", format: "batsim", outs: []string{"t.tsv", "t.parquet"}},
}

// A workdir runs simctl in a folder of its own.
type workdir struct {
	*testing.T
	dir string
}

func (w workdir) try(args ...string) (stdout []byte, stderr string, err error) {
	command := exec.Command("simctl", args...)
	var messages strings.Builder
	command.Dir, command.Stderr = w.dir, &messages
	stdout, err = command.Output()
	return stdout, messages.String(), err
}

// do wants a command to succeed. Unless result is nil, it decodes the JSON printed.
func (w workdir) do(result any, args ...string) (stderr string) {
	w.Helper()
	stdout, stderr, err := w.try(args...)
	if err == nil && result != nil {
		err = json.Unmarshal(stdout, result)
	}
	if err != nil {
		w.Fatalf("simctl %q: %v\n%s", args, err, stderr)
	}
	return stderr
}

// summary runs the experiment in a folder, and wants all of so many tasks to complete.
func (w workdir) summary(tasks int, args ...string) []byte {
	w.Helper()
	var printed struct {
		Runs []struct{ Summary json.RawMessage }
	}
	w.do(&printed, append([]string{"run", "study/experiment.yaml", "--json", "--set", "output.tables=[tasks]"}, args...)...)
	var counts struct{ Tasks, Completed int }
	if err := json.Unmarshal(printed.Runs[0].Summary, &counts); err != nil || counts.Tasks != tasks || counts.Completed != tasks {
		w.Fatalf("got %+v, want all of %d tasks completed (%v)", counts, tasks, err)
	}
	return printed.Runs[0].Summary
}

func TestPublicWorkloadsAreInspectedSizedRunAndConverted(t *testing.T) {
	for _, public := range publicWorkloads {
		t.Run(public.path, func(t *testing.T) {
			t.Parallel()
			path, w := testenv.Shared(t, "data/"+public.path), workdir{t, t.TempDir()}
			var found struct {
				Format      string
				Rows, Tasks int
				Dropped     []struct{ Rows int }
			}
			w.do(&found, append([]string{"trace", "inspect", path, "--json"}, public.set...)...)
			accounted := found.Tasks
			for _, dropped := range found.Dropped {
				accounted += dropped.Rows
			}
			if found.Format != public.format || found.Tasks == 0 || found.Rows != accounted {
				t.Errorf("got %+v, want the format %s and each row a task or dropped", found, public.format)
			}
			w.do(nil, append([]string{"init", "study", "--from", path}, public.set...)...)
			for _, out := range public.outs {
				w.do(nil, append([]string{"trace", "convert", path, out}, public.set...)...)
				wantSameTrace(t, path, filepath.Join(w.dir, out), public.set)
			}
			want := w.summary(found.Tasks)
			if got := w.summary(found.Tasks, "--set", "workload="+public.outs[0]); !bytes.Equal(got, want) {
				t.Errorf("converted, the summary is %s, want %s", got, want)
			}
		})
	}
}

func TestConvertingFragmentsToOneFileWarns(t *testing.T) {
	w := workdir{t, t.TempDir()}
	stderr := w.do(nil, "trace", "convert", testenv.Shared(t, "data/opendc/workflow"), "t.csv")
	if _, err := os.Stat(filepath.Join(w.dir, "t.csv")); err != nil || !strings.Contains(stderr, "usage over time is lost") {
		t.Errorf("got %q and %v, want a file and a warning", stderr, err)
	}
}
