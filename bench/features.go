//go:build unix

package main

// A feature is some settings whose cost is measured, on a workload that may have other settings too.
type feature struct {
	name        string
	workload    workload
	given, with []string
}

var (
	slow            = []string{"contention=slow"}
	sleepAndBattery = []string{
		"topology.clusters.main.hosts.std.sleep={after: 10m, power: 10W, wake: 2m}",
		"topology.clusters.main.price={daily: {07:00: 0.3, 23:00: 0.1}}",
		"topology.clusters.main.battery={capacity: 300kWh, charge_power: 100kW, discharge_power: 30kW, efficiency: 0.9, policy: price}",
	}
	features = []feature{
		{"`contention: slow`", surfWeek, nil, slow},
		{"The same on half the hosts, with a `VCpu` ratio of 2", surfWeek,
			[]string{"topology.clusters.main.hosts.std.count=139", "scheduler.placement.filters.VCpu.ratio=2"}, slow},
		{"Sleep, a tariff and a battery", surfWeek, nil, sleepAndBattery},
		{"The same", mixed10k, nil, sleepAndBattery},
	}
)

// features times a workload with and without each feature.
func (b *bench) features() (table, error) {
	t := newTable("Each time is "+medianOf(b.runs)+".", "Feature", "Workload", "Without", "With", "Ratio")
	for _, f := range features {
		j, err := b.job(f.workload)
		if err != nil {
			return t, err
		}
		j = j.with(f.given...)
		costs, err := b.medians(b.runs, j, j.with(f.with...))
		if err != nil {
			return t, err
		}
		without, with := costs[0].seconds, costs[1].seconds
		t.add(f.name, code(f.workload.name), seconds(without), seconds(with), ratio(with, without))
	}
	return t, nil
}
