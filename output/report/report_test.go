package report_test

import (
	"html"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/report"
)

const (
	small = "topology: {clusters: {hosts: {name: node, cores: 2, memory: 1GiB}}}\nworkload: trace.csv\n"
	three = "submit,duration,cores,tenant\n0,600,2,a\n0,600,1,b\n60,1200,2,b\n"
	hosts = "topology.clusters.hosts."
)

var notANumber = regexp.MustCompile(`[ ,"ML][+-]?(NaN|Inf)\b|%!`)

// words returns a page's text, in which every number must be one.
func words(t *testing.T, path string) string {
	t.Helper()
	page := string(must(os.ReadFile(path)))
	if found := notANumber.FindString(page); found != "" {
		t.Errorf("the page holds %q", found)
	}
	return html.UnescapeString(page)
}

func TestThePageSaysWhatThereIs(t *testing.T) {
	for name, c := range map[string]struct {
		trace       string
		sets        []string
		want, lacks []string
	}{
		"one host": {three, nil, []string{"Tasks on hosts"}, []string{"Carbon", "Time 0 is", "output.tables", "did not complete<"}},
		"origin":   {three, []string{"workload.start=2024-03-01T06:00:00Z"}, []string{"Time 0 is 2024-03-01 06:00 UTC"}, nil},
		"empty":    {"submit,duration,cores\n", nil, []string{"The workload is empty"}, []string{"<svg"}},
		"no time":  {"submit,duration,cores\n0,0,1\n", nil, []string{"no time passed", "No task waited"}, []string{"<svg"}},
		"rejected": {three, []string{hosts + "cores=0.5"}, []string{"No task completed: 3 rejected", "needs more cores than any host has"}, nil},
		"cut off":  {three, []string{"until=15m"}, []string{"2 of 3 tasks did not complete: 2 unfinished"}, nil},
		"warm-up":  {three, []string{"output.warmup=30s"}, []string{"of the 1 task that completed and became ready after the warm-up of 30s"}, nil},
		"recorded": {"submit,duration,cores,recorded_wait\n0,10,2,5\n0,10,2,\n", nil, []string{">recorded</text>", "no longer than this, of 1 task."}, nil},
		"no tables": {three, []string{"output.tables=[]"}, []string{"add cluster_samples to output.tables", "add attempts, tasks and hosts to output.tables", "mean wait"},
			[]string{"<svg"}},
		"seeds":       {three, []string{"seeds=3", "failures={mtbf: 30m, mttr: 1m}"}, []string{"Against the seed", "its 95% interval"}, []string{"Pareto"}},
		"one seed":    {three, []string{"sweep." + hosts + "count=[1, 2]"}, []string{"A point is one run", "Pareto front"}, []string{"95% interval"}},
		"empty sweep": {"submit,duration,cores\n", []string{"sweep." + hosts + "count=[1, 2]"}, []string{"No finished run has waits"}, nil},
		"no waits":    {three, []string{"sweep." + hosts + "count=[3, 4]"}, []string{"The waits are the same for every setting"}, []string{"Pareto"}},
		"late outage": {"submit,duration,cores\n0,90000,1\n", []string{"failures={at: 24h16m, duration: 1m, hosts: [node-0]}"}, []string{"node-0 at 24h16m"}, nil},
		"units": {three, []string{"sweep." + hosts + "power.idle=[50, 100]", "sweep.scheduler.period=[1m, 10m]"},
			[]string{">Host power idle (W)</text>", ">Period (min)</text>"}, nil},
		"crowded": {three, []string{"seeds=2", "failures={mtbf: 30m, mttr: 1m}", "sweep." + hosts + "cores={from: 1, to: 25, step: 1}"},
			[]string{"bar or band the 95% interval", "only those have names and bars", "completed fewer tasks"}, nil},
		"many axes": {three, []string{"sweep." + hosts + "cores=[1, 2, 8, 64]", "sweep.scheduler.queue=[fifo, shortest]", "sweep." + hosts + "count=[1, 2, 3]"},
			[]string{"hold hosts = 1", ">shortest</text>", "cores, logarithmic", "completed fewer tasks", "--run ID"}, []string{"<details class=\"run\""}},
	} {
		t.Run(name, func(t *testing.T) {
			page := words(t, write(t, simulate(t, small, c.trace, c.sets...)))
			for _, text := range c.want {
				if !strings.Contains(page, text) {
					t.Errorf("the page lacks %q", text)
				}
			}
			for _, text := range c.lacks {
				if strings.Contains(page, text) {
					t.Errorf("the page has %q", text)
				}
			}
		})
	}
}

func TestAnyOneTableMayBeMissingOrAlone(t *testing.T) {
	usual := []string{"tasks", "attempts", "hosts", "outages", "tenants", "cluster_samples"}
	with := func(tables string) string {
		return words(t, write(t, simulate(t, small, three, "failures={at: 5m, duration: 1m, hosts: [node-0]}", "output.tables=["+tables+"]")))
	}
	for i, table := range usual {
		if others := slices.Concat(usual[:i], usual[i+1:]); !strings.Contains(with(strings.Join(others, ",")), "add "+table+" to output.tables") {
			t.Errorf("the page does not ask for %s", table)
		}
		if regexp.MustCompile(`add [\w, ]*\b` + table + `\b[\w, ]* to output.tables`).MatchString(with(table)) {
			t.Errorf("the page asks for %s, which it has", table)
		}
	}
}

func TestOneRunOfASweepHasAPageOfItsOwn(t *testing.T) {
	out := simulate(t, small, three, "sweep."+hosts+"count=[1, 2]")
	_, rows, _ := output.ReadSummary(out)
	id := rows[1].Run
	path := must(report.Write(out, report.Options{Run: id}))
	if page := words(t, path); path != filepath.Join(out, "report-"+id+".html") ||
		!strings.Contains(page, "Run "+id+", with seed 0 and hosts = 2.") || strings.Contains(page, rows[0].Run) {
		t.Errorf("%s is not a page of the second run alone", path)
	}
}

func TestDamageIsNamedWithItsCure(t *testing.T) {
	out := simulate(t, small, three)
	path := must(filepath.Glob(filepath.Join(out, "attempts", "*")))[0]
	whole := must(os.ReadFile(path))
	for _, c := range []struct {
		damage func() error
		want   string
	}{
		{func() error { return os.WriteFile(path, whole[:len(whole)/2], 0o666) }, "is damaged"},
		{func() error { return os.WriteFile(path, make([]byte, len(whole)), 0o666) }, "is damaged"},
		{func() error { return os.Remove(path) }, "is missing; simctl run"},
	} {
		if err := c.damage(); err != nil {
			t.Fatal(err)
		}
		if _, err := report.Write(out, report.Options{}); !input.IsError(err) || !strings.Contains(err.Error(), path+": "+c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestTheSameResultsGiveTheSameBytes(t *testing.T) {
	page := func() string {
		return words(t, write(t, simulate(t, small, three, "seeds=2", "failures={mtbf: 30m, mttr: 1m}", "sweep."+hosts+"count=[1, 40]")))
	}
	if first, second := page(), page(); first != second {
		t.Error("two folders of the same runs gave different pages")
	}
}
