package main

import (
	"maps"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/simctl/simctl/internal/parquetout/parquettest"
)

// TestMain puts this program on the PATH.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"avoid-failed": main}) }

func run(t *testing.T, args ...string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "avoid-failed", args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

// The host restarts at 40m. The default window would be over by 2h, and the file's is not.
func TestAFailedHostIsAvoidedForTheWindowInTheFile(t *testing.T) {
	out := t.TempDir()
	run(t, "run", "experiment.yaml", "--audit", "--out", out)
	files, err := filepath.Glob(filepath.Join(out, "tasks", "*.parquet"))
	if err != nil || len(files) != 1 {
		t.Fatalf("found the files %q (%v), want one", files, err)
	}
	got := map[any]any{}
	for _, task := range parquettest.ReadFile(t, files[0]).Rows {
		got[task["task_id"]] = task["host"]
	}
	if want := (map[any]any{"before": "flaky-0", "soon-after": "steady-0", "long-after": "flaky-0"}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPoliciesListsTheWeigherAndItsOption(t *testing.T) {
	if output := run(t, "policies"); !strings.Contains(output, "AvoidFailed") || !strings.Contains(output, "after its restart") {
		t.Errorf("got:\n%s", output)
	}
}
