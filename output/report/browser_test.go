package report_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/simctl/simctl/internal/testenv"
)

type row map[string]any

func (r row) number(column string) float64 { return r[column].(float64) }

// readParquet reads tables with pyarrow, which shares no code with the report.
func readParquet(t *testing.T, out string, tables ...string) (rows map[string][]row) {
	const script = `
import json, sys, pyarrow.parquet as pq
json.dump({t: pq.read_table(sys.argv[1] + "/" + t).to_pylist() for t in sys.argv[2:]}, sys.stdout, default=str)`
	command := exec.Command(testenv.Python(t, "pyarrow"), append([]string{"-c", script, out}, tables...)...)
	command.Stderr = os.Stderr
	if err := json.Unmarshal(must(command.Output()), &rows); err != nil {
		t.Fatal(err)
	}
	return rows
}

func number(text string) float64 { return must(strconv.ParseFloat(text, 64)) }

const busy = `
topology: {clusters: {carbon: 300, hosts: {name: node, count: 4, cores: 8, memory: 32GiB}}}
workload:
  generate: {tasks: 300, load: 0.95, capacity: 32, duration: {distribution: lognormal, median: 30m, sigma: 0.5}, cores: [1, 2, 4], tenants: [a, b, c]}
failures: {mtbf: 12h, mttr: 20m}
`

func TestARunsPageEqualsItsParquet(t *testing.T) {
	b, out := newTab(t), simulate(t, busy, "")
	tables := readParquet(t, out, "summary.parquet", "tenants", "cluster_samples", "tasks")
	b.open(write(t, out))
	v, summary := b.inspect(), tables["summary.parquet"][0]

	for _, metric := range []string{"completed", "makespan_s", "wait_mean_s", "wait_p95_s", "cpu_allocation", "energy_kwh", "carbon_kg", "host_failures"} {
		near(t, "the headline "+metric, v.Tiles[metric], summary.number(metric), 0)
	}
	for column, value := range summary {
		if want, isFigure := value.(float64); isFigure && column != "seed" {
			if !slices.ContainsFunc(v.Tables["All figures"], func(cells []string) bool { return cells[2] == column && number(cells[1]) == want }) {
				t.Errorf("the page lacks %s = %v", column, want)
			}
		}
	}
	for _, tenant := range tables["tenants"] {
		shown := v.Tables["Each tenant's figures"]
		cells := shown[slices.IndexFunc(shown, func(cells []string) bool { return cells[0] == tenant["tenant"] })]
		for i, column := range []string{"tasks", "completed", "wait_mean_s", "wait_p95_s", "dominant_share", "preemptions", "core_hours"} {
			near(t, cells[0]+"'s "+column, number(cells[i+1]), tenant.number(column), 0)
		}
	}

	samples := tables["cluster_samples"]
	for _, c := range []struct {
		title, label, column string
		scale                float64
		points               int // for each sample
	}{
		{"Allocation", "Allocated (%)", "cores_allocated", 100.0 / 32, 1},
		{"Waiting tasks", "Tasks waiting", "tasks_waiting", 1, 1},
		{"Power", "Power (W)", "power_w", 1, 2},
		{"Carbon", "Carbon (g/h)", "power_w", 0.3, 2},
	} {
		p := v.plot(t, c.title)
		if len(p.Line) != c.points*len(samples) || !slices.Contains(p.Texts, c.label) || !slices.Contains(p.Texts, "some host is down") {
			t.Fatalf("%s has %d points for %d samples, and says %q", c.title, len(p.Line), len(samples), p.Texts)
		}
		for i, y := range p.Line {
			near(t, fmt.Sprintf("point %d of %s", i, c.title), y, c.scale*samples[i/c.points].number(c.column), p.Span/1000)
		}
	}

	atOnce := slices.DeleteFunc(slices.Clone(tables["tasks"]), func(task row) bool { return task.number("wait_ms") > 0 })
	curve := v.plot(t, "Distribution of waits").Line
	near(t, "the share that did not wait", curve[0], 100*float64(len(atOnce))/300, 0.1)
	near(t, "the curve's end", curve[len(curve)-1], 100, 0.1)
}

func TestASweepsPageEqualsItsParquet(t *testing.T) {
	const count = "topology.clusters.hosts.count"
	b, out := newTab(t), simulate(t, busy, "", "seeds=3", "sweep."+count+"=[3, 4, 6]")
	runs := readParquet(t, out, "summary.parquet")["summary.parquet"]
	b.open(write(t, out))
	v := b.inspect()

	for i, run := range runs {
		cells := v.Tables["Runs"][i]
		for j, column := range []string{count, "seed", "completed", "makespan_s", "wait_mean_s", "wait_p95_s", "cpu_allocation", "energy_kwh", "carbon_kg"} {
			near(t, cells[0]+"'s "+column, number(cells[j+1]), run.number(column), 0)
		}
	}
	p := v.plot(t, "Energy")
	for i := range 3 {
		x, y, z := runs[3*i].number("energy_kwh"), runs[3*i+1].number("energy_kwh"), runs[3*i+2].number("energy_kwh")
		mean := (x + y + z) / 3
		margin := 4.30265 * math.Sqrt((x*x+y*y+z*z-3*mean*mean)/2/3) // Student's t, for two degrees of freedom
		near(t, "the table's mean", number(v.Tables["Energy (kWh)"][i][2]), mean, 1e-9)
		near(t, "the plotted mean", p.Line[i], mean, p.Span/1000)
		near(t, "the foot of its bar", slices.Min(p.Bars[i]), mean-margin, p.Span/1000)
		near(t, "the top of its bar", slices.Max(p.Bars[i]), mean+margin, p.Span/1000)
	}
	if texts := v.plot(t, "Energy against mean wait").Texts; !slices.Contains(texts, "Pareto front") || !slices.Contains(texts, "Energy (kWh)") {
		t.Errorf("energy against wait says %q", texts)
	}

	if len(v.Tiles) > 0 {
		t.Errorf("a run is open from the start: %v", v.Tiles)
	}
	evaluate[bool](b, fmt.Sprintf(`document.querySelector("a[href='#%s']").click(), true`, runs[4]["run"]))
	near(t, "the opened run's energy", b.inspect().Tiles["energy_kwh"], runs[4].number("energy_kwh"), 0)
}

func TestASavedHeatMapStandsAlone(t *testing.T) {
	b := newTab(t)
	b.open(write(t, simulate(t, busy, "", "topology.clusters.hosts.count=40")))
	want := b.inspect().plot(t, "Allocation by host").Texts
	path := b.save("Allocation by host")
	b.open(path)
	if got := evaluate[[]string](b, savedTexts); !slices.Equal(got, want) || !strings.HasSuffix(path, "-allocation-by-host.svg") {
		t.Errorf("%s says %q, want %q", filepath.Base(path), got, want)
	}
	if n := strings.Count(string(must(os.ReadFile(path))), `href="data:image/png;base64,`); n != 2 {
		t.Errorf("it holds %d pictures, want the cells and their key", n)
	}
}

// savedTexts lists an SVG file's texts. It finds none if the file is not well-formed SVG.
const savedTexts = `document.querySelector("parsererror") ? [] : [...document.querySelectorAll("text")].filter(t => t instanceof SVGElement).map(t => t.textContent)`

func TestUsersTextStaysText(t *testing.T) {
	const markup = "<script>alert(1)</script>"
	const name = "<img src=x onerror=alert(1)>" // An experiment's name has no slash.
	experiment := strings.ReplaceAll(`
name: "`+name+`"
topology:
  clusters:
    - {name: "@", hosts: {name: "@", cores: 1, memory: 1GiB, labels: {"@": "@"}}}
    - {name: other, hosts: {name: other, cores: 1, memory: 1GiB}}
workload: trace.csv
sweep: {scheduler: {"@": {queue: fifo}, plain: {queue: shortest}}}`, "@", markup)
	trace := strings.ReplaceAll("id,tenant,submit,duration,cores,selector\n@,@,0,1000,1,@=@\nb,\"x\x01&]]>\",0,500,1,\nc,@,0,10,1,\n@2,@,0,1,1,@=none\n", "@", markup)
	b := newTab(t)
	b.open(write(t, simulate(t, experiment, trace)))
	evaluate[bool](b, `document.querySelector("td a").click(), true`)
	v := b.inspect()

	if elements := evaluate[int](b, `document.querySelectorAll("img, main script").length`); v.Title != name || elements > 0 {
		t.Errorf("the title is %q, and %d elements came from text", v.Title, elements)
	}
	// In the Gantt chart it is a tenant and a task. A host's name is cut short there.
	for title, want := range map[string]int{"Mean wait": 1, "Energy against mean wait": 1, "Power": 1, "Tasks on hosts": 3, "Shares of cores": 1, "Waits by tenant": 1} {
		texts := v.plot(t, title).Texts
		if got := strings.Count("\n"+strings.Join(texts, "\n"), "\n<script>"); got != want {
			t.Errorf("%s has the text %d times, want %d: %q", title, got, want, texts)
		}
	}
	for title, want := range map[string]int{"Runs": 1, "Mean wait (s)": 1, "Each tenant's figures": 1, "Why tasks did not complete": 2} {
		if got := strings.Count(fmt.Sprint(v.Tables[title]), markup); got != want {
			t.Errorf("%s has the text %d times, want %d: %q", title, got, want, v.Tables[title])
		}
	}
	b.open(b.save("Tasks on hosts"))
	if got, want := evaluate[[]string](b, savedTexts), v.plot(t, "Tasks on hosts").Texts; !slices.Equal(got, want) {
		t.Errorf("the saved plot says %q, want %q", got, want)
	}
}
