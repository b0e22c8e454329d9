//go:build unix

package cmd_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/simctl/simctl/internal/testenv"
)

const surfStudy = `
topology:
  clusters: [{name: main, hosts: [{name: std, count: 277, cores: 16, speed: 2100MHz, memory: 100000MiB}]}]
workload: %q
failures: {mtbf: 30d, mttr: 2h}
seeds: 10
sweep: {scheduler.placement: [Mem, BestFit, Random]}
`

func TestAStudyGivesTheSameBytesHoweverItIsRun(t *testing.T) {
	experiment := filepath.Join(t.TempDir(), "surf.yaml")
	writeFile(t, experiment, fmt.Sprintf(surfStudy, testenv.Shared(t, "data/opendc/surf-week")))
	run := func(out string, flags ...string) *exec.Cmd {
		return exec.Command("simctl", append([]string{"run", experiment, "--out", out}, flags...)...)
	}
	out := t.TempDir()
	succeed(t, run(out, "--jobs", "1"))
	want := parquetDigests(t, out)
	if len(finishedRuns(out)) != 30 || len(want) < 30 || len(want)%30 != 1 {
		t.Fatalf("found %d files, want the tables of 30 runs, and the summary", len(want))
	}

	t.Run("four jobs", func(t *testing.T) {
		out := t.TempDir()
		succeed(t, run(out, "--jobs", "4"))
		sameFiles(t, want, out)
	})

	t.Run("three shards at once", func(t *testing.T) {
		out := t.TempDir()
		failures := make(chan string)
		for i := range 3 {
			go func() {
				failure := ""
				if printed, err := run(out, "--shard", fmt.Sprintf("%d/3", i)).CombinedOutput(); err != nil {
					failure = fmt.Sprintf("shard %d: %v\n%s", i, err, printed)
				}
				failures <- failure
			}()
		}
		if failed := <-failures + <-failures + <-failures; failed != "" {
			t.Fatal(failed)
		}
		if printed := succeed(t, run(out, "--json")); strings.Count(printed, `"reused": true`) != 30 {
			t.Errorf("the shards left runs undone:\n%s", printed)
		}
		sameFiles(t, want, out)
	})

	t.Run("through Slurm", func(t *testing.T) {
		needSlurm(t)
		out := t.TempDir()
		awaitJobs(t, succeed(t, exec.Command("simctl", "submit", experiment, "--out", out, "--shards", "3", "--", "--cpus-per-task=2")))
		sameFiles(t, want, out)
	})

	t.Run("killed twenty times", func(t *testing.T) {
		out := t.TempDir()
		random := rand.New(rand.NewPCG(1, 2))
		for kill := range 20 {
			// One kill in four comes at the start. The others come once a run is finished, while the next
			// is simulated or written, so that they spread over the sweep on a machine of any speed.
			killAt(t, run(out, "--jobs", "1"), out, kill%4 != 0, time.Duration(random.Int64N(int64(40*time.Millisecond))))
			wholeFiles(t, want, out)
		}
		succeed(t, run(out))
		sameFiles(t, want, out)
	})
}

// killAt sends SIGKILL a while after the command has started or, if afterRun, finished a run.
func killAt(t *testing.T, command *exec.Cmd, out string, afterRun bool, delay time.Duration) {
	t.Helper()
	before := len(finishedRuns(out))
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	for afterRun && len(finishedRuns(out)) == before && len(ended) == 0 {
		time.Sleep(time.Millisecond)
	}
	time.Sleep(delay)
	_ = command.Process.Kill() // It may have ended.
	if err := <-ended; command.ProcessState.ExitCode() > 0 {
		t.Fatalf("the command failed by itself: %v", err)
	}
	t.Logf("%v, with %d runs finished", command.ProcessState, len(finishedRuns(out)))
}

func TestAFailedWriteNamesFileAndCauseAndKeepsFinishedRuns(t *testing.T) {
	dir := t.TempDir()
	experiment, out, whole := filepath.Join(dir, "e.yaml"), filepath.Join(dir, "out"), filepath.Join(dir, "whole")
	// Only the samples of every second are over the limit.
	writeFile(t, filepath.Join(dir, "trace.csv"), "submit,duration,cores\n0,1d,1\n")
	writeFile(t, experiment, smallTopology+"workload: trace.csv\nsweep: {output.interval: [1h, 1s, 2h]}\n")
	succeed(t, exec.Command("simctl", "run", experiment, "--out", whole))
	want := parquetDigests(t, whole)

	limited := exec.Command("sh", "-c", `ulimit -f 64 && exec simctl run "$1" --out "$2"`, "sh", experiment, out)
	fail(t, limited, 1, regexp.QuoteMeta(out)+`\S*cluster_samples\S*\.parquet.*file too large`)
	if runs := finishedRuns(out); len(runs) != 2 {
		t.Errorf("the finished runs are %q, want the two that fit", runs)
	}
	wholeFiles(t, want, out)
	succeed(t, exec.Command("simctl", "run", experiment, "--out", out))
	sameFiles(t, want, out)
}

const smallTopology = "topology: {clusters: [{name: main, hosts: [{name: std, cores: 8, memory: 32GiB}]}]}\n"

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func succeed(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	printed, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, printed)
	}
	return string(printed)
}

func fail(t *testing.T, command *exec.Cmd, status int, pattern string) {
	t.Helper()
	printed, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != status || !regexp.MustCompile(pattern).Match(printed) {
		t.Errorf("%s: %v, want status %d and %q in:\n%s", command, err, status, pattern, printed)
	}
}

func finishedRuns(out string) []string {
	runs, _ := fs.Glob(os.DirFS(out), "runs/*.json") // The pattern is valid.
	return runs
}

// parquetDigests returns the digests of a results folder's summary and of all that is in its tables, by path.
func parquetDigests(t *testing.T, out string) map[string]string {
	t.Helper()
	folder := os.DirFS(out)
	tables, _ := fs.Glob(folder, "[^_]*/*")
	summary, _ := fs.Glob(folder, "summary.parquet")
	digests := map[string]string{}
	for _, path := range append(tables, summary...) {
		if strings.HasPrefix(path, "runs/") {
			continue
		}
		data, err := fs.ReadFile(folder, path)
		if err != nil {
			t.Fatal(err)
		}
		digests[path] = fmt.Sprintf("%x", sha256.Sum256(data))
	}
	return digests
}

func sameFiles(t *testing.T, want map[string]string, out string) {
	t.Helper()
	if diff := cmp.Diff(want, parquetDigests(t, out)); diff != "" {
		t.Errorf("the results differ (-want +got):\n%s", diff)
	}
}

// wholeFiles checks an unfinished folder: each table's file is whole, and each finished run has them all.
func wholeFiles(t *testing.T, want map[string]string, out string) {
	t.Helper()
	got := parquetDigests(t, out)
	for path, digest := range got {
		if path != "summary.parquet" && digest != want[path] {
			t.Errorf("%s is not whole", path)
		}
	}
	for _, record := range finishedRuns(out) {
		file := strings.TrimSuffix(filepath.Base(record), ".json") + ".parquet"
		for path := range want {
			if filepath.Base(path) == file && got[path] == "" {
				t.Errorf("%s is there without %s", record, path)
			}
		}
	}
}
