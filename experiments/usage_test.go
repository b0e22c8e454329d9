package experiments_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/sim"
	"github.com/simctl/simctl/trace"
)

// playFragments runs one task of two 10 s fragments, with this usage, on a host of 2,000 MHz.
func playFragments(t *testing.T, hostSettings, more string, cpu, gpu [2]units.MHz) (end units.Time, joules float64) {
	t.Helper()
	e := load(t, withHosts("cores: 1, memory: 1GiB, gpus: 2, power: {model: constant, max: 100W}", hostSettings)+more,
		files{"trace.csv": "submit,duration,cores,gpus\n0,20,1,1\n"})
	config := configOf(t, e.Runs[0])
	tr := *config.Trace
	tr.Tasks = slices.Clone(tr.Tasks)
	tr.Tasks[0].Fragments = trace.Range{To: 2}
	tr.Fragments = []trace.Fragment{{Duration: 10 * units.Second, CPU: cpu[0]}, {Duration: 10 * units.Second, CPU: cpu[1]}}
	tr.GPUUsage = gpu[:]
	config.Trace, config.Audit = &tr, true
	_, err := sim.Run(t.Context(), config, sim.Sink{
		Attempt: func(a *sim.AttemptRecord) error { end = a.End; return nil },
		Host:    func(h *sim.HostRecord) error { joules = h.Joules; return nil },
	})
	if err != nil {
		t.Fatal(err)
	}
	return end, joules
}

func TestGPUFragmentsDrawPowerByGPUSpeed(t *testing.T) {
	// The host itself draws 2,000 J. Its two GPUs are asked for 500 MHz, and then for 4,000.
	for speed, want := range map[string]float64{
		"":                  2000 + 2*10*(100+250), // u is 0.25, then capped at 1
		", gpu_speed: 4GHz": 2000 + 2*10*(62.5+150),
	} {
		_, got := playFragments(t, "gpu_power: {idle: 50W, max: 250W}"+speed, "", [2]units.MHz{}, [2]units.MHz{500, 4000})
		if math.Abs(got-want) > 1e-6 {
			t.Errorf("%q: got %g J, want %g", speed, got, want)
		}
	}
}

func TestAFragmentJustPastCapacityEndsAndAnIdleOneTakesItsTime(t *testing.T) {
	if end, _ := playFragments(t, "speed: 2GHz", "\ncontention: slow", [2]units.MHz{2001, 0}, [2]units.MHz{}); end != 20_005 {
		t.Errorf("it ends at %d ms, want 10,005 and 10,000 more", end)
	}
}

func TestDeferralSettings(t *testing.T) {
	type threshold = scheduler.Threshold
	short, long := threshold{Share: 0.2, Forecast: 24, Window: 168}, threshold{Share: 0.35, Forecast: 24, Window: 168}
	for text, want := range map[string]*scheduler.Deferral{
		"{defer: {}}":                          {Short: short, Long: long},
		"{placement: Timeshift, defer: false}": nil,
		"{defer: {pause: none}}":               {Short: short, Long: long},
		"{defer: {pause: true}}":               {Short: short, Long: long, Pause: &threshold{Share: 0.6, Forecast: 24, Window: 168}},
		"{defer: {forecast: none, window: 9, pause: {forecast: 6, share: 1}}}": {
			Short: threshold{Share: 0.2, Window: 9}, Long: threshold{Share: 0.35, Window: 9}, Pause: &threshold{Share: 1, Forecast: 6, Window: 9},
		},
	} {
		if got := configOf(t, load(t, base+"scheduler: "+text, nil).Runs[0]).Policy.Rules.Defer; !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v, want %+v", text, got, want)
		}
	}
}

func TestOnlyWhatChangesARunChangesItsID(t *testing.T) {
	id := func(more string) string { return load(t, base+more, nil).Runs[0].ID }
	for pair, same := range map[[2]string]bool{
		{"scheduler: {defer: true}", "scheduler: {defer: {short: 0.2, window: 5}}"}:                  true,
		{"scheduler: {defer: none}", ""}:                                                             true,
		{"checkpoint: {interval: 1h, scaling: 1}", "checkpoint: {interval: 1h}"}:                     true,
		{"scheduler: {defer: true}", "scheduler: {defer: {pause: true}}"}:                            false,
		{"scheduler: {defer: {forecast: none}}", "scheduler: {defer: {forecast: none, window: 5}}"}:  false,
		{"scheduler: Timeshift", "scheduler: {placement: Timeshift, defer: none}"}:                   false,
		{"failures: {mtbf: 1h, mttr: 1m, share: 0.1}", "failures: {mtbf: 1h, mttr: 1m, share: 0.2}"}: false,
	} {
		if (id(pair[0]) == id(pair[1])) != same {
			t.Errorf("%q: the same id: got %t", pair, !same)
		}
	}
}

func TestIdleUsageAndCarbonSettingsWarn(t *testing.T) {
	const storm = base + "failures: {mtbf: {distribution: normal, mean: 0, std: 1h}, mttr: {distribution: pareto, shape: 0.5, scale: 1m}, "
	for experiment, want := range map[string]string{
		base + "scheduler: Timeshift":                                        "no cluster has a carbon trace",
		base + "scheduler: {defer: true}":                                    "no task is deferrable and has a deadline",
		base + "scheduler: {defer: {window: 5}}":                             "defer.window: this setting has no effect",
		base + "scheduler: {defer: {forecast: none, long: 0.5}}":             "defer.long: this setting has no effect",
		base + "failures: {trace: log.csv, start_point: 0.5}":                "start_point: a log of outages ignores",
		storm + "share: 50}":                                                 "each failure takes every host",
		withHosts(sized, "gpu_speed: 1GHz"):                                  "these hosts have no GPUs",
		"topology: topology.yaml\nworkload: {generate: {}, sample_by: load}": "there is no sample below 1",
	} {
		got := load(t, experiment, files{"log.csv": "host,start,end\na-1,1h,2h\n"}).Warnings
		if !strings.Contains(strings.Join(got, "\n"), want) {
			t.Errorf("%s\nwarned %q, want %q", experiment, got, want)
		}
	}
}
