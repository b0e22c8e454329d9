package main

import "fmt"

// Expected times are in seconds, and the tables' in milliseconds.
const (
	millisecond = 0.001
	minute      = 60.0
	hour        = 60 * minute
	day         = 24 * hour
)

// rateLabel spells arrivals per hour as the experiments' axes do.
func rateLabel(perHour float64) string { return fmt.Sprintf("%g/h", perHour) }

func loadLabel(load float64) string { return fmt.Sprintf("load %.2g", load) }

func waitsOfMMC(servers int, perHour ...float64) func(*results) []check {
	return func(r *results) (checks []check) {
		for _, arrivals := range perHour {
			q := mmc{servers: servers, rate: arrivals / hour, service: minute}
			checks = append(checks, check{
				setting: loadLabel(q.load()), figure: "mean wait, s",
				expected: q.meanWait(), simulated: r.overSeeds(summary("wait_mean_s"), rateLabel(arrivals)),
			}, check{
				setting: loadLabel(q.load()), figure: "p95 wait, s",
				expected: q.waitQuantile(0.95), simulated: r.overSeeds(summary("wait_p95_s"), rateLabel(arrivals)),
			})
		}
		return checks
	}
}

func waitsOfMG1(r *results) (checks []check) {
	for _, durations := range []struct {
		label       string
		variability float64
	}{{"constant", 0}, {"gamma", 4}} {
		for _, arrivals := range []float64{30, 42} {
			q := mg1{rate: arrivals / hour, service: minute, variability: durations.variability}
			checks = append(checks, check{
				setting: durations.label + ", " + loadLabel(q.load()), figure: "mean wait, s",
				expected: q.meanWait(), simulated: r.overSeeds(summary("wait_mean_s"), durations.label, rateLabel(arrivals)),
			})
		}
	}
	return checks
}

func turnedAway(r *results) (checks []check) {
	const servers, warmup = 10, hour
	expired := func(r run) float64 {
		return r.mean("tasks", []string{"ready_ms", "state"}, func(task row) (float64, bool) {
			warm := task[0].Number()*millisecond >= warmup
			if task[1].Text() == "expired" {
				return 100, warm
			}
			return 0, warm
		})
	}
	for _, durations := range []string{"exponential", "constant"} {
		for _, arrivals := range []float64{480, 720} {
			offered := arrivals / hour * minute
			checks = append(checks, check{
				setting: durations + ", " + loadLabel(offered/servers), figure: "turned away, %",
				expected: 100 * erlangB(servers, offered), simulated: r.overSeeds(expired, durations, rateLabel(arrivals)),
			})
		}
	}
	return checks
}

func waitsByClass(r *results) (checks []check) {
	const warmup = day
	for _, arrivals := range []float64{30, 42} {
		q, above := mg1{rate: arrivals / hour, service: minute, variability: 1}, 0.0
		for _, class := range []struct{ priority, share float64 }{{3, 0.2}, {2, 0.3}, {1, 0.5}} {
			wait := func(r run) float64 {
				return r.mean("tasks", []string{"ready_ms", "priority", "wait_ms"}, func(task row) (float64, bool) {
					return task[2].Number() * millisecond, task[0].Number()*millisecond >= warmup && task[1].Number() == class.priority
				})
			}
			checks = append(checks, check{
				setting: fmt.Sprintf("priority %g, %s", class.priority, loadLabel(q.load())), figure: "mean wait, s",
				expected: q.classWait(above, class.share), simulated: r.overSeeds(wait, rateLabel(arrivals)),
			})
			above += class.share
		}
	}
	return checks
}

func sharedSlowdowns(r *results) (checks []check) {
	for _, durations := range []struct {
		label string
		mean  float64
	}{{"constant", 15 * minute}, {"lognormal", lognormalMean(10*minute, 0.9)}} {
		for _, arrivals := range []float64{2, 2.8} {
			q := mg1{rate: arrivals / hour, service: durations.mean}
			checks = append(checks, check{
				setting: durations.label + ", " + loadLabel(q.load()), figure: "mean slowdown",
				expected: q.sharedSlowdown(), simulated: r.overSeeds(summary("slowdown_mean"), durations.label, rateLabel(arrivals)),
			})
		}
	}
	return checks
}

func sleepingServer(r *results) (checks []check) {
	perHour := func(column string) func(run) float64 {
		return func(r run) float64 { return summary(column)(r) / summary("makespan_s")(r) * hour }
	}
	watts := func(r run) float64 { return 1000 * perHour("energy_kwh")(r) }
	for _, after := range []struct {
		label string
		time  float64
	}{{"0s", 0}, {"2m", 2 * minute}} {
		q := setup{mg1{rate: 24 / hour, service: minute, variability: 1}, after.time, 90}
		setting := "after " + after.label
		checks = append(checks,
			check{setting: setting, figure: "mean wait, s", expected: q.meanWait(), simulated: r.overSeeds(summary("wait_mean_s"), after.label)},
			check{setting: setting, figure: "mean power, W", expected: q.meanPower(300, 100, 10, 200), simulated: r.overSeeds(watts, after.label)},
			check{setting: setting, figure: "wakes an hour", expected: q.sleeps() / q.cycle() * hour, simulated: r.overSeeds(perHour("wakes"), after.label)},
		)
	}
	return checks
}

// littlesLaw takes L from the counts that are sampled as the run goes, and λW from the times
// that each task reports when it ends. Neither is derived from the other.
func littlesLaw(r *results) (checks []check) {
	const interval = 10 * minute
	for _, stage := range []struct{ name, count, time string }{
		{"waiting", "tasks_waiting", "wait_ms"},
		{"running", "tasks_running", "run_ms"},
	} {
		ratio := func(r run) float64 {
			// The samples' plain mean would give the last, which ends a part of an interval, a whole one's weight.
			counted, _ := r.total("cluster_samples", []string{stage.count}, firstCell)
			span := summary("makespan_s")(r)
			present, rate := counted*interval/span, summary("tasks")(r)/span
			return present / (rate * r.columnMean("tasks", stage.time) * millisecond)
		}
		checks = append(checks, check{setting: stage.name + " tasks", figure: "L / λW", expected: 1, simulated: r.overSeeds(ratio)})
	}
	return checks
}
