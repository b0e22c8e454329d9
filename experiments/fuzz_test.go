package experiments_test

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/label"
	"github.com/simctl/simctl/internal/table"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/sim/failure/failurefile"
	"github.com/simctl/simctl/sim/pacefile"
	"github.com/simctl/simctl/topology/signalfile"
)

// fuzzFile demands that any file is read, or refused as bad input.
func fuzzFile(f *testing.F, read func(ctx context.Context, path string) error, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := read(t.Context(), path); err != nil && !input.IsError(err) {
			t.Fatalf("%v is not bad input", err)
		}
	})
}

func FuzzExperiment(f *testing.F) {
	registry := experiments.DefaultRegistry()
	fuzzFile(f, func(ctx context.Context, path string) error {
		_, err := loader(registry).Plan(ctx, path)
		return err
	}, `
topology: {clusters: [{name: m, carbon: 300, pue: 1.2, price: {daily: {07:00: 0.3, 23:00: -0.1}}, battery: {capacity: 1kWh, charge_power: 1kW, policy: price}, hosts: [&h {name: a, count: 2, cores: 4, memory: 1GiB, labels: {x: [y]}, power: sqrt}, {<<: *h, name: b}]}]}
workload: {generate: {tasks: 5, cores: [1, 2], tenants: 2, rate: 3/h}, from: 1h, start: 2024-03-01}
scheduler: {placement: {filters: [{name: VCpu, ratio: 2}], weighers: [Ram]}, queue: drf, backfill: {name: greedy, depth: 3}}
tenants: {t0: {weight: 2, limit: {tasks: 1}}}
failures: [{at: 2h, hosts: [a-0]}, {mtbf: {distribution: weibull, shape: 0.7, scale: 3d}, mttr: 1h}]
seeds: [1, 2]
sweep: {topology.clusters.hosts.a.count: {from: 1, to: 3, step: 1}, mode: {x: {until: 1d}, y: {max_failures: 2}}}
`)
}

func FuzzCarbon(f *testing.F) {
	fuzzFile(f, func(_ context.Context, path string) error {
		_, err := signalfile.Carbon.Read(path, table.Options{})
		return err
	}, "timestamp,carbon_intensity\n2024-03-01 00:00,300\n2024-03-01T01:00:00Z,310.5\n", "Timestamp;Carbon intensity\n13/03/2024;1,5\n")
}

func FuzzPrice(f *testing.F) {
	fuzzFile(f, func(_ context.Context, path string) error {
		_, err := signalfile.Price.Read(path, table.Options{})
		return err
	}, "timestamp,price\n2024-03-01 00:00,0.3\n2024-03-01T01:00:00Z,-0.02\n", "Datetime (UTC);Price (EUR/MWh)\n13/03/2024;-1,5\n")
}

func FuzzPowerCap(f *testing.F) {
	fuzzFile(f, func(_ context.Context, path string) error {
		_, err := signalfile.PowerCap.Read(path, table.Options{})
		return err
	}, "timestamp,power_cap\n2024-03-01 00:00,5000\n2024-03-01T01:00:00Z,2.5kW\n", "Time;Power cap (kW)\n13/03/2024;1,5\n")
}

func FuzzPace(f *testing.F) {
	fuzzFile(f, func(_ context.Context, path string) error {
		_, err := pacefile.Read(path, "model", []string{"k80", "v100"})
		return err
	}, "model,gpus,k80,v100,v100_spread\nResNet,1,0.2,1,\nResNet,4,,,0.6\n", "Model;K80\nBERT;0,5\n")
}

func FuzzFailures(f *testing.F) {
	fuzzFile(f, func(_ context.Context, path string) error {
		_, err := failurefile.Read(path, table.Options{})
		return err
	}, "failure_interval,failure_duration,failure_intensity\n1000,50,0.5\n", "host,start,end\na-0,1h,2h\nb-0,0,\n")
}

func FuzzQuantities(f *testing.F) {
	for _, seed := range []string{"1h30m", "2-03:04:05", "64 GB", "2.1GHz", "1.2kW", "20 kWh", "3/10m", "a=b|c d=e", "Wed, 13 Mar 2024 14:00:00 GMT"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		within := func(x float64, err error, most float64) {
			if err == nil && !(x >= 0 && x <= most) {
				t.Fatalf("%q reads as %v", text, x)
			}
		}
		span, err := units.ParseDuration(text)
		within(float64(span), err, float64(units.MaxTime))
		if again, _ := units.ParseDuration(span.String()); err == nil && again != span {
			t.Fatalf("%d ms is spelled %v", span, span)
		}
		memory, err := units.ParseMemory(text)
		within(memory, err, float64(units.MaxMemory))
		speed, err := units.ParseMHz(text)
		within(float64(speed), err, float64(units.MaxMHz))
		power, err := units.ParseWatts(text)
		within(float64(power), err, float64(units.MaxWatts))
		energy, err := units.ParseKWh(text)
		within(float64(energy), err, math.MaxFloat64)
		rate, err := units.ParseRate(text)
		within(float64(rate), err, 1e15)
		_, _ = label.ParseSelector(text)
		_, _ = table.ParseMoment(text, nil)
	})
}
