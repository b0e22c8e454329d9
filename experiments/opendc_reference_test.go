package experiments_test

import (
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/experiments/config"
	"github.com/simctl/simctl/internal/testenv"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/sim"
)

func loadFile(t *testing.T, path string, sets ...string) *experiments.Experiment {
	t.Helper()
	e, err := experiments.Load(t.Context(), path, experiments.DefaultRegistry(), sets...)
	if err != nil {
		t.Fatal(err)
	}
	e.Out = t.TempDir()
	return e
}

// totalsOf runs an experiment of one run, and returns its summary.
func totalsOf(t *testing.T, e *experiments.Experiment) (totals map[string]float64) {
	t.Helper()
	text, err := json.Marshal(execute(t, e, experiments.Options{}).Record.Summary)
	if err == nil {
		err = json.Unmarshal(text, &totals)
	}
	if err != nil {
		t.Fatal(err)
	}
	return totals
}

// importTo saves the translation of an OpenDC experiment in a new folder, and returns its path.
func importTo(t *testing.T, path string) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), "imported.yaml")
	imported, err := config.ImportOpenDC(path, out)
	if err != nil {
		t.Fatal(err)
	}
	saved := files{out: string(imported.YAML)}
	for path, content := range imported.Traces {
		saved[path] = string(content)
	}
	saveFiles(t, saved)
	return out
}

func saveFiles(t *testing.T, all files) {
	t.Helper()
	for path, text := range all {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestOpenDCReferenceTotals(t *testing.T) { matchOpenDC(t, testenv.Shared(t, "reference/opendc")) }

func TestSTEAMReferenceTotals(t *testing.T) {
	matchOpenDC(t, testenv.Shared(t, "reference/batteries"), "output.tables=[]")
}

// matchOpenDC holds a folder's experiments, as JSON and as imported YAML, to the totals in its expected.csv.
func matchOpenDC(t *testing.T, dir string, sets ...string) {
	text, err := os.ReadFile(filepath.Join(dir, "expected.csv"))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	for _, row := range rows[1:] {
		t.Run(row[0], func(t *testing.T) {
			t.Parallel()
			path, last := filepath.Join(dir, row[0]+".json"), len(row)-1
			tolerance, _ := strconv.ParseFloat(row[last], 64)
			wanted, together := map[string]float64{}, strings.NewReplacer("embodied_battery", "embodied", "embodied_hosts", "embodied")
			for i := 1; i < last; i++ {
				want, _ := strconv.ParseFloat(row[i], 64) // An empty cell is null, which reads as zero on both sides.
				wanted[together.Replace(rows[0][i])] += want
			}
			for _, path := range []string{path, importTo(t, path)} {
				totals := totalsOf(t, loadFile(t, path, sets...))
				for column, want := range wanted {
					got, has := totals[column]
					if t.Logf("%s: %s is off by %.1e", filepath.Base(path), column, got/want-1); !has || math.Abs(got-want) > tolerance*want {
						t.Errorf("%s: %s is %v, want %v", filepath.Base(path), column, got, want)
					}
				}
			}
		})
	}
}

func TestOpenDCTwinsAgreeOnEnergy(t *testing.T) {
	for _, name := range []string{"surf-week", "surf-week-samples", "tasks-100k", "fragments-10m"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			energy := func(ending string) float64 {
				return totalsOf(t, loadFile(t, testenv.Shared(t, "reference/speed/"+name+ending), "output.tables=[]"))["energy_kwh"]
			}
			if got, want := energy(".json"), energy(".yaml"); !(want > 0) || math.Abs(got-want) > 1e-6*want {
				t.Errorf("%v kWh from the JSON, and %v from the YAML", got, want)
			}
		})
	}
}

// With hosts to spare, a task waits only while it is held.
func TestOpenDCTimeshiftLetsTasksGoInTime(t *testing.T) {
	path := testenv.Shared(t, "reference/opendc/surf-timeshift.json")
	if totals := totalsOf(t, loadFile(t, path)); totals["completed"] != 6295 {
		t.Errorf("%v tasks completed, want 6295", totals["completed"])
	}
	var records []sim.TaskRecord
	sink := sim.Sink{Task: func(record *sim.TaskRecord) error {
		records = append(records, *record)
		return nil
	}}
	if _, err := sim.Run(t.Context(), configOf(t, loadFile(t, path, "topology.clusters.hosts.count=6295").Runs[0]), sink); err != nil {
		t.Fatal(err)
	}
	held := 0
	for _, record := range records {
		if record.Wait > units.Second {
			held++
		}
		if latest := record.Task.Deadline - record.Task.Estimate; record.Start > latest {
			t.Errorf("task %s starts at %v, after %v", record.Task.ID, record.Start, latest)
		}
	}
	if len(records) != 6295 || held == 0 {
		t.Errorf("%d of %d tasks were held, want some of 6295", held, len(records))
	}
}
