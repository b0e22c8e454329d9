package report_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/report"
)

// simctl gives a command in a folder.
func simctl(t *testing.T, dir string, args ...string) {
	t.Helper()
	command := exec.Command(must(os.Executable()), args...)
	command.Dir, command.Env = dir, append(os.Environ(), asSimctl+"=1")
	if text, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, text)
	}
}

func (v view) says(t *testing.T, want, lacks []string) {
	t.Helper()
	for _, text := range slices.Concat(want, lacks) {
		if has := strings.Contains(v.Text, text); has != slices.Contains(want, text) {
			t.Errorf("the page has %q: %v", text, has)
		}
	}
}

// stop leaves a folder as if the runs that pass a test had not finished, and returns its rows.
func stop(t *testing.T, out string, missing func(row int) bool) []output.Row {
	axes, rows, err := output.ReadSummary(out)
	if err != nil {
		t.Fatal(err)
	}
	for i := range rows {
		if missing(i) {
			rows[i].Record = nil
		}
	}
	folder := must(output.Open(out, "experiment"))
	defer func() { _ = folder.Close() }()
	if err := folder.WriteSummary(axes, rows); err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestASweepStoppedHalfwayClaimsNothingOfTheRest(t *testing.T) {
	b, out := newTab(t), simulate(t, small, three, "seeds=2", "sweep."+hosts+"count=[1, 2, 3]")
	rows := stop(t, out, func(row int) bool { return row >= 2 && row <= 4 }) // Two hosts have no run, and three have one.
	b.open(write(t, out))
	v := b.inspect()
	v.says(t, []string{
		"3 finished of 6 runs", "seeds 0, 1 of 2; seed 0 of 3.", "Only one seed has finished for 3", "the missing ones may change it",
		"The same in every run that has finished, and so left out. Tasks completed: 3.",
	}, []string{"hollow", "fewer tasks", "differ in their number of tasks", "for every setting", "raise seeds", "n/a"})
	for i, cells := range v.Tables["Runs"] {
		if slices.Contains(cells, "missing") != (rows[i].Record == nil) {
			t.Errorf("run %d is listed as %q", i, cells)
		}
	}
	if got := fmt.Sprint(v.Tables["Mean wait (min)"]); got != "[[1 2 580] [2 0 missing] [3 1 0]]" { // (0 + 600 + 1140) / 3 s on one host
		t.Errorf("the mean waits are %s", got)
	}
	if p := v.plot(t, "Mean wait"); len(p.Dots) != 2 || len(p.Line) > 1 {
		t.Errorf("the plot has %d points, and a line through %v; want two, and none across the gap", len(p.Dots), p.Line)
	}
	if _, err := report.Write(out, report.Options{Run: rows[2].Run}); !input.IsError(err) || !strings.Contains(err.Error(), "is missing") {
		t.Errorf("a missing run's own page gave %v", err)
	}
}

func TestAnyOneRunOfASweepIsEnoughForAPage(t *testing.T) {
	for _, sets := range [][]string{{"seeds=2"}, {"sweep." + hosts + "cores=[2, 3, 4, 5, 6, 7, 8]", "sweep." + hosts + "count=[1, 2]"}} {
		out := simulate(t, small, three, sets...)
		stop(t, out, func(row int) bool { return row != 1 })
		if page := words(t, write(t, out)); strings.Contains(page, "The same") || strings.Contains(page, "Pareto") || strings.Contains(page, "hold hosts = 1") {
			t.Errorf("with %q, the page compares one run, or holds an axis where nothing ran", sets)
		}
	}
}

const openRuns = `[...document.querySelectorAll(".run[open]")].filter(run => run.checkVisibility()).map(run => run.id)`

func TestAnAddressOpensItsRun(t *testing.T) {
	b, out := newTab(t), simulate(t, small, three, "seeds=7", "sweep."+hosts+"count=[1, 2]")
	_, rows, _ := output.ReadSummary(out)
	brief, full := rows[3].Run, rows[7].Run // Only each setting's first seed has plots.
	b.open(write(t, out) + "#" + full)
	if got := evaluate[[]string](b, openRuns); !slices.Equal(got, []string{full}) || !evaluate[bool](b, `scrollY > 0`) {
		t.Errorf("on loading, %q are open, want %s in view", got, full)
	}
	b.inspect().plot(t, "Tasks on hosts")

	evaluate[bool](b, fmt.Sprintf(`location.hash = %q, true`, brief))
	for len(evaluate[[]string](b, openRuns)) < 2 { // The event comes later, or the tab's time runs out.
		continue
	}
	b.inspect().says(t, []string{"--run " + brief, "Run " + brief + ", with seed 3 and hosts = 1."}, []string{"Run " + rows[4].Run})
}

func TestASizingsRunsOpenAndOnlyThePresentSizeWarns(t *testing.T) {
	// Four tasks of 10 minutes wait 0, 10, 20 and 30 on one host, 0, 0, 10 and 10 on two, and not at all on four.
	const trace = "submit,duration,cores,recorded_wait\n0,600,2,0\n0,600,2,0\n0,600,2,600\n0,600,2,600\n"
	b := newTab(t)
	for present, wrong := range map[string]bool{"2": false, "1": true} {
		dir := filepath.Dir(simulate(t, strings.Replace(small, "cores:", "count: "+present+", cores:", 1), trace))
		simctl(t, dir, "size", "experiment.yaml", "--out", present, "--set", "seeds=2",
			"--vary", hosts+"count=1..32", "--target", "wait_max_s<=5m")
		b.open(write(t, filepath.Join(dir, present)))
		v := b.inspect()
		v.says(t, []string{"4 is the smallest", "Longest wait at most 5m"}, []string{"wait_max_s", "energy_kwh", "That is expected"})
		if warns := strings.Contains(v.Text, "far apart"); warns != wrong {
			t.Errorf("with %s hosts at present, the page warns: %v", present, warns)
		}
		tried := v.Tables["The values tried"]
		if got := fmt.Sprint(tried[1][:3], tried[3][:3]); got != "[2 fails 600] [4 the smallest that passes 0]" {
			t.Errorf("the values tried are %q", tried)
		}
		for _, cells := range tried {
			text := evaluate[string](b, fmt.Sprintf(`document.querySelector("a[href='#%s']").click(), document.getElementById(%[1]q).innerText`, cells[len(cells)-1]))
			if !strings.Contains(text, "Tasks on hosts") || strings.Contains(text, "far apart") != (wrong && cells[0] == present) {
				t.Errorf("with %s hosts at present, the run on %s says: %.400s", present, cells[0], text)
			}
		}
		if links := evaluate[int](b, `document.querySelectorAll("section:last-of-type td a").length`); links != len(v.Tables["Runs"]) {
			t.Errorf("%d of %d runs open", links, len(v.Tables["Runs"]))
		}
	}
}

func TestASizingDoesNotWarnOfTheValuesThatFail(t *testing.T) {
	// The task needs three hosts at once, so fewer reject it.
	b, dir := newTab(t), filepath.Dir(simulate(t, small, "submit,duration,cores,replicas\n0,600,2,3\n0,60,1,1\n"))
	simctl(t, dir, "size", "experiment.yaml", "--out", "sized", "--set", "sweep."+hosts+"memory=[1GiB, 2GiB]",
		"--vary", hosts+"count=2..5", "--target", "wait_max_s<=1h")
	b.show(filepath.Join(dir, "sized"), "").says(t,
		[]string{"With host memory = 1GiB: 3 is the smallest", "fails\n1 rejected", "Only the values that meet the targets"},
		[]string{"some tasks did not complete", "not comparable", "With topology"})
}

func TestCostAndCarbonHaveFrontsWhereTheyDifferFromEnergy(t *testing.T) {
	b := newTab(t)
	b.open(write(t, simulate(t, small, three, "topology.clusters.carbon=300", "sweep.topology.clusters.price=[0.1, 0.3]", "sweep."+hosts+"count=[1, 2]")))
	v := b.inspect()
	v.says(t, []string{"Cost of energy against mean wait", "Carbon is in proportion to energy", "Carbon (kg)",
		"9.667\nhosts = 1\n"}, // That is the highest mean wait, at either price.
		[]string{"Carbon against", "wait_mean_s", "carbon_kg", "cpu_utilization"})
	for _, cells := range v.Tables["The Pareto front for cost of energy"] {
		if cells[0] != "0.1" {
			t.Errorf("%q is on the front, though the same is to be had for a third", cells)
		}
	}
}
