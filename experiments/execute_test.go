package experiments_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/parquetout/parquettest"
	"github.com/simctl/simctl/internal/testenv"
)

// The figures are those on which OpenDC and a plain implementation of the model agree.
func TestSURFWeek(t *testing.T) {
	for name, want := range map[string]map[string]float64{
		"surf-279": {"completed": 6295, "makespan_s": 604_800, "wait_mean_s": 0, "energy_kwh": 3364.5984, "carbon_kg": 1237.2796},
		"surf-100": {"completed": 6295, "makespan_s": 731_970, "wait_mean_s": 76_506.107, "energy_kwh": 2515.3344, "carbon_kg": 962.8761},
	} {
		t.Run(name, func(t *testing.T) {
			e, err := experiments.Load(t.Context(), testenv.Shared(t, "reference/native/"+name+".yaml"), experiments.DefaultRegistry())
			if err != nil {
				t.Fatal(err)
			}
			e.Out = t.TempDir()
			summary := execute(t, e, experiments.Options{}).Record.Summary
			for metric, value := range want {
				if got, ok := summary.Get(metric); !ok || math.Abs(got-value) > 1e-6*value {
					t.Errorf("%s is %v, want %v", metric, got, value)
				}
			}
		})
	}
}

func TestTwoRunsGiveTheSameBytes(t *testing.T) {
	const study = base + `scheduler: Random
failures: {mtbf: 3m, mttr: 10s}
output: {interval: 7s, tables: [tasks, attempts, hosts, outages, cluster_samples, host_samples]}`
	others := files{"trace.csv": "submit,duration,cores\n" + strings.Repeat("0,60,1\n5,20,3\n", 50)}
	first, second := load(t, study, others), load(t, study, others)
	execute(t, first, experiments.Options{})
	execute(t, second, experiments.Options{Audit: true})

	tables, _ := filepath.Glob(filepath.Join(first.Out, "*", "*.parquet"))
	if len(tables) != 6 {
		t.Fatalf("wrote %q, want six tables", tables)
	}
	for _, path := range append(tables, filepath.Join(first.Out, "summary.parquet")) {
		a, errA := os.ReadFile(path)
		b, errB := os.ReadFile(strings.Replace(path, first.Out, second.Out, 1))
		if err := errors.Join(errA, errB); err != nil || !bytes.Equal(a, b) {
			t.Errorf("%s differs (%v)", path, err)
		}
	}
}

func TestRunIDFollowsMeaningAlone(t *testing.T) {
	others := files{
		"copy.csv":  common["trace.csv"],
		"other.csv": common["trace.csv"] + "0,1,1,1GiB\n",
		"a.csv":     "host,start,end\na-1,1h,2h\n",
		"b.csv":     "host,start,end\na-1,1h,3h\n",
	}
	seen := map[string]string{}
	for _, alike := range [][]string{
		{
			base,
			base + "name: another",
			"topology: topology.yaml\nworkload: {path: copy.csv}",
			base + "scheduler: {placement: mem, queue: FIFO}\nfailures: none\nmax_failures: 10\noutput: {interval: 300}",
			base + "output: {tables: [cluster_samples, outages, tenants, hosts, attempts, tasks, summary]}",
		},
		{"topology: topology.yaml\nworkload: other.csv"},
		{base + "scheduler: best-fit", base + "scheduler: {placement: {name: BestFit}}"},
		{base + "scheduler: {placement: {weighers: []}}"},
		{base + "scheduler: {placement: {filters: {name: VCpu, ratio: 2}}}"},
		{base + "scheduler: {placement: {filters: {name: VCpu, ratio: 3}}}"},
		{base + "until: 1h", base + "until: 60m"},
		{base + "output: {tables: []}"},
		{base + "failures: {trace: a.csv}"},
		{base + "failures: {trace: b.csv}"},
		{base + "failures: {at: 1h, hosts: a-0}", base + "failures: [{at: 3600, hosts: [a-0]}]"},
		{base + "failures: {at: 1h, duration: 0, hosts: a-0}"},
		{withHosts(sized), withHosts("cores: 4.0, memory: 8192Mi, speed: 2000, power: linear")},
		{withHosts(sized, "power: sqrt")},
	} {
		id := load(t, alike[0], others).Runs[0].ID
		if earlier, taken := seen[id]; taken {
			t.Errorf("one id for\n%s\nand\n%s", earlier, alike[0])
		}
		seen[id] = alike[0]
		for _, experiment := range alike[1:] {
			if load(t, experiment, others).Runs[0].ID != id {
				t.Errorf("two ids for\n%s\nand\n%s", alike[0], experiment)
			}
		}
	}
}

func TestRecordedSettingsGiveTheSameRun(t *testing.T) {
	digest := regexp.MustCompile(`sha256:\w+`)
	for _, experiment := range []string{
		base + "scheduler: Random\nuntil: 1h",
		base + "scheduler: {placement: {weighers: [], filters: {name: Ram, ratio: unlimited}}}\noutput: {tables: []}",
		base + "scheduler: Kubernetes\nfailures: [{at: 1s, rack: a-r0}, {mtbf: 1d, mttr: 1h}]",
	} {
		record := execute(t, load(t, experiment, nil), experiments.Options{}).Record
		again := digest.ReplaceAllString(string(record.Settings), "trace.csv")
		if load(t, again, nil).Runs[0].ID != record.Run {
			t.Errorf("%s\nis recorded as another run: %s", experiment, again)
		}
	}
}

func TestInterruptedRepeatKeepsTheEarlierResult(t *testing.T) {
	e := load(t, base, nil)
	execute(t, e, experiments.Options{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := e.Execute(ctx, experiments.Options{Force: true}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the context's error", err)
	}
	if rows := parquettest.ReadFile(t, filepath.Join(e.Out, "summary.parquet")).Rows; len(rows) != 1 {
		t.Errorf("the summary has %d rows, want 1", len(rows))
	}
	if !execute(t, e, experiments.Options{}).Reused {
		t.Error("the run was repeated")
	}
}
