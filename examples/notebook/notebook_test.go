package notebook_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/simctl/simctl/cmd"
	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/testenv"
)

// TestMain puts simctl on the PATH.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"simctl": func() { cmd.Main(experiments.DefaultRegistry()) }})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return text
}

func run(t *testing.T, dir, program string, args ...string) []byte {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	var stderr strings.Builder
	command.Dir, command.Stderr = dir, &stderr
	command.Env = append(os.Environ(), "PYTHONPATH="+testenv.Root("python/src"), "PYTHONDONTWRITEBYTECODE=1")
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, &stderr)
	}
	return stdout
}

// study returns a new folder with the experiment.
func study(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "experiment.yaml"), read(t, "experiment.yaml"), 0o666))
	return dir
}

var nearly = cmpopts.EquateApprox(1e-9, 1e-12)

// probe is a last cell, which saves what the figure shows.
const probe = `
import json
bars = [{lines.get_label(): [[*bottom, top[1]] for bottom, top in lines[2][0].get_segments()] for lines in panel.containers} for panel in panels]
with open("probe.json", "w") as file:
    json.dump({"bars": bars}, file)`

func TestTheNotebookPlotsTheIntervalsOfCompare(t *testing.T) {
	t.Parallel()
	python, dir := testenv.Python(t, "nbconvert", "ipykernel", "matplotlib", "pandas", "pyarrow"), study(t)
	var notebook map[string]any
	check(t, json.Unmarshal(read(t, "sweep.ipynb"), &notebook))
	notebook["cells"] = append(notebook["cells"].([]any), map[string]any{
		"cell_type": "code", "id": "probe", "source": probe, "metadata": struct{}{}, "outputs": []any{}, "execution_count": nil,
	})
	text, err := json.Marshal(notebook)
	check(t, err)
	check(t, os.WriteFile(filepath.Join(dir, "sweep.ipynb"), text, 0o666))
	run(t, dir, python, "-m", "nbconvert", "--execute", "--to", "html", "--output-dir", "results", "sweep.ipynb")
	if !strings.HasPrefix(string(read(t, dir, "results/waits.pdf")), "%PDF") || !strings.HasPrefix(string(read(t, dir, "results/waits.png")), "\x89PNG") {
		t.Error("the figure is not saved as PDF and PNG")
	}

	var got, want struct {
		Bars []map[string][][3]float64 // by panel and policy: x, and each end
	}
	check(t, json.Unmarshal(read(t, dir, "probe.json"), &got))
	for _, metric := range []string{"wait_mean_s", "wait_p95_s"} {
		var compared struct {
			Settings []struct {
				Values  map[string]any
				Metrics map[string]struct {
					Low  float64 `json:"ci_low"`
					High float64 `json:"ci_high"`
				}
			}
		}
		check(t, json.Unmarshal(run(t, dir, "simctl", "compare", "results/sweep", "--format", "json", "--metric", metric), &compared))
		bars := map[string][][3]float64{}
		for _, s := range compared.Settings {
			policy, interval := s.Values["scheduler.backfill"].(string), s.Metrics[metric]
			bars[policy] = append(bars[policy], [3]float64{100 * s.Values["workload.generate.load"].(float64), interval.Low / 60, interval.High / 60})
		}
		want.Bars = append(want.Bars, bars)
	}
	if diff := cmp.Diff(want, got, nearly); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTheNotebookIsSavedWithoutOutputs(t *testing.T) {
	var notebook struct{ Cells []struct{ Outputs []any } }
	check(t, json.Unmarshal(read(t, "sweep.ipynb"), &notebook))
	for i, cell := range notebook.Cells {
		if len(cell.Outputs) > 0 {
			t.Errorf("cell %d has outputs", i)
		}
	}
}

func TestTheManualsSnippetsAgree(t *testing.T) {
	t.Parallel()
	python, dir := testenv.Python(t, "pandas", "polars", "duckdb", "pyarrow"), study(t)
	run(t, dir, "simctl", "run", "experiment.yaml", "--set", "seeds=3")
	snippets := regexp.MustCompile("(?s)```python\n(.*?)```").FindAllStringSubmatch(string(read(t, testenv.Root("docs/results.md"))), -1)
	// Each expression gives the rows that the snippet in its place has made.
	expressions := []string{
		"by_setting.values.tolist() + by_size.values.tolist()",
		"by_setting.rows() + by_size.rows()",
		"by_setting.fetchall() + by_size.fetchall()",
	}
	if len(snippets) != len(expressions) {
		t.Fatalf("the page has %d snippets, want %d", len(snippets), len(expressions))
	}
	rows := make([][][]any, len(snippets))
	for i, snippet := range snippets {
		run(t, dir, python, "-c", snippet[1]+"import json, pathlib\npathlib.Path('rows.json').write_text(json.dumps("+expressions[i]+"))")
		check(t, json.Unmarshal(read(t, dir, "rows.json"), &rows[i]))
	}
	const policies, loads, sizes = 3, 4, 4
	if len(rows[0]) != policies*(loads+sizes) {
		t.Errorf("pandas gives the rows %v", rows[0])
	}
	for i, got := range rows[1:] {
		if diff := cmp.Diff(rows[0], got, nearly); diff != "" {
			t.Errorf("snippet %d (-want +got):\n%s", i+2, diff)
		}
	}
}
