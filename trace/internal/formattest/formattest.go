// Package formattest holds what the tests of every format's reader have in common.
package formattest

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/testenv"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/trace"
	"github.com/simctl/simctl/trace/tracefile"
)

// Write saves a file under a name that says nothing of its format.
func Write(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text)) // A buffer takes everything.
	_ = w.Close()
	return packed.String()
}

// Expect is ExpectFile for a text: plain, gzipped, and as Windows saves it.
func Expect(t *testing.T, format, text string, o tracefile.Options, want string) {
	t.Helper()
	for _, saved := range []string{text, gzipped(text), "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
		ExpectFile(t, format, Write(t, saved), o, want)
	}
}

// ExpectFile demands that a trace is told to be of a format, and has these lines: its
// origin if any, its tasks without their defaults, and its warnings.
func ExpectFile(t *testing.T, format, path string, o tracefile.Options, want string) {
	t.Helper()
	loaded := load(t, format, path, o)
	var lines []string
	if origin := loaded.Trace.Origin; !origin.IsZero() {
		lines = append(lines, origin.Format("origin 2006-01-02 15:04:05"))
	}
	for _, task := range loaded.Trace.Tasks {
		lines = append(lines, describe(loaded.Trace, task))
	}
	got := strings.ReplaceAll(strings.Join(append(lines, loaded.Warnings...), "\n"), path, "file")
	if want = strings.TrimSpace(want); got != want {
		t.Fatalf("got\n%s\nwant\n%s", got, want)
	}
}

func load(t *testing.T, format, path string, o tracefile.Options) *tracefile.Loaded {
	t.Helper()
	loaded, err := tracefile.Read(path, o)
	if err != nil {
		t.Fatal(err)
	}
	if loaded.Format != format {
		t.Fatalf("read as %s, want %s", loaded.Format, format)
	}
	return loaded
}

func describe(tr *trace.Trace, t trace.Task) string {
	text := fmt.Sprintf("%s at %g for %g: %d x %g cores", t.ID, t.Submit.Seconds(), t.Duration.Seconds(), t.Replicas, t.Request.Cores.Float())
	add := func(has bool, name string, value any) {
		if has {
			text += fmt.Sprintf(", %s %v", name, value)
		}
	}
	add(t.Request.Memory != 0, "MiB", int64(t.Request.Memory))
	add(t.Request.GPUs != 0, "gpus", t.Request.GPUs.Float())
	add(t.Estimate != t.Duration, "estimate", t.Estimate.Seconds())
	add(t.RecordedWait != units.Never, "waited", t.RecordedWait.Seconds())
	add(t.Utilization != 1, "utilization", t.Utilization)
	add(tr.Tenants[t.Tenant] != "default", "tenant", tr.Tenants[t.Tenant])
	add(t.Selector != nil, "on", t.Selector)
	add(t.Kept != nil, "kept", t.Kept)
	for _, parent := range t.Parents {
		add(true, "after", tr.Tasks[parent].ID)
	}
	return text
}

// Refuse demands that each text, a key, is bad input with an error that holds its value.
func Refuse(t *testing.T, format string, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		_, err := tracefile.Read(Write(t, text), tracefile.Options{Format: format})
		if !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

// ExpectCounts holds a public trace to the totals that count.py makes of it.
func ExpectCounts(t *testing.T, format, name string) {
	path := testenv.Shared(t, "data/"+name)
	script := testenv.Root("trace/internal/formattest/testdata/count.py")
	out, err := exec.Command(testenv.Python(t, "pandas", "pyarrow"), script, format, path).CombinedOutput()
	var rows, tasks, dropped int
	var coreHours float64
	if _, bad := fmt.Sscan(string(out), &rows, &tasks, &dropped, &coreHours); err != nil || bad != nil {
		t.Fatalf("counting: %v\n%s", err, out)
	}
	loaded, hours := load(t, format, path, tracefile.Options{}), 0.0
	for _, task := range loaded.Trace.Tasks {
		hours += float64(task.Replicas) * task.Request.Cores.Float() * task.Duration.Hours()
	}
	got := fmt.Sprintf("%d rows, %d tasks, %d dropped, %.3f core-hours", loaded.Rows, len(loaded.Trace.Tasks), droppedRows(loaded), hours)
	if loaded.Rows != rows || len(loaded.Trace.Tasks) != tasks || droppedRows(loaded) != dropped || math.Abs(hours/coreHours-1) > 1e-9 {
		t.Errorf("%s has %s, want %s", name, got, out)
	}
	t.Log(got)
}

func droppedRows(loaded *tracefile.Loaded) (n int) {
	for _, d := range loaded.Dropped {
		n += d.Rows
	}
	return n
}

// Fuzz demands that any file is refused as bad input, or gives a sound trace.
func Fuzz(f *testing.F, format string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Add(gzipped(seeds[0]))
	f.Fuzz(func(t *testing.T, text string) {
		path := Write(t, text)
		_, _ = tracefile.Files(path, tracefile.Options{}) // This tries the detectors, which must not panic.
		loaded, err := tracefile.Read(path, tracefile.Options{Format: format})
		if err != nil {
			if !input.IsError(err) || !strings.Contains(err.Error(), path) {
				t.Fatalf("%v is not bad input in the file", err)
			}
			return
		}
		if n := len(loaded.Trace.Tasks) + droppedRows(loaded); n != loaded.Rows {
			t.Fatalf("%d of %d rows are accounted for", n, loaded.Rows)
		}
		for _, task := range loaded.Trace.Tasks {
			if !sound(task) {
				t.Fatalf("unsound task: %s", describe(loaded.Trace, task))
			}
		}
	})
}

func sound(t trace.Task) bool {
	most := units.Resources{Cores: units.MaxCores, Memory: units.MaxMemory, GPUs: units.MaxGPUs}
	return t.ID != "" && t.Replicas >= 1 && t.Request.Covers(units.Resources{Cores: 1}) && most.Covers(t.Request) &&
		min(t.Submit, t.Duration, t.Estimate, t.RecordedWait) >= 0 && max(t.Submit, t.Duration, t.Estimate) <= units.MaxTime &&
		t.Utilization >= 0 && t.Utilization <= 1
}
