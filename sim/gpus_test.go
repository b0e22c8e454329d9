package sim_test

import (
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/simctl/simctl/internal/testenv"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/trace"
)

// strandedAt works out from the records what is free at a time, and what of that no waiting task could use.
func strandedAt(t tb, now units.Time, specs []*topology.Spec, r *result) (stranded units.MilliGPUs) {
	cores, free := make([]units.Millicores, len(specs)), make([][]units.MilliGPUs, len(specs))
	for i, spec := range specs {
		cores[i] = spec.Capacity.Cores
		for range spec.Capacity.GPUs / units.GPU {
			free[i] = append(free[i], units.GPU)
		}
	}
	runs := map[*trace.Task]bool{}
	for _, a := range r.attempts {
		if a.Start <= now && now < a.End {
			runs[a.Task] = true
			cores[a.Host] -= a.Task.Request.Cores
			for name := range strings.FieldsFuncSeq(a.Devices, func(c rune) bool { return c == ',' }) {
				device, _ := strconv.Atoi(name)
				if free[a.Host][device] -= min(a.Task.Request.GPUs, units.GPU); free[a.Host][device] < 0 {
					t.Fatalf("device %d of h%d is overbooked at %v", device, a.Host, now)
				}
			}
		}
	}
	var waiting []units.Resources
	for _, task := range r.tasks {
		if task.Task.Submit <= now && now < task.Finish && !runs[task.Task] && task.Task.Request.GPUs > 0 {
			waiting = append(waiting, task.Task.Request)
		}
	}
	for host := range specs {
		var idle units.MilliGPUs
		for _, room := range free[host] {
			idle += room / units.GPU * units.GPU
		}
		for _, room := range free[host] {
			useless := len(waiting) > 0
			for _, w := range waiting {
				useless = useless && (w.Cores > cores[host] || min(w.GPUs, units.GPU) > room || w.GPUs > max(idle, room))
			}
			if useless {
				stranded += room
			}
		}
	}
	return stranded
}

func TestStrandedGPUsAgreeWithAScanOfEverySecond(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		specs := []*topology.Spec{host(8, 1), host(6, 1), host(4, 1)}
		specs[0].Capacity.GPUs, specs[1].Capacity.GPUs = 4*units.GPU, 2*units.GPU
		var tasks []trace.Task
		for i, submit := 0, 0; i < 25; i++ {
			submit += rapid.IntRange(0, 2).Draw(t, "gap")
			task := job(float64(submit), float64(rapid.IntRange(1, 12).Draw(t, "duration")), rapid.IntRange(1, 6).Draw(t, "cores"))
			task.Request.GPUs = rapid.SampledFrom([]units.MilliGPUs{0, 300, 600, 800, 1000, 2000, 4000}).Draw(t, "gpus")
			tasks = append(tasks, task)
		}
		r := run(t, config(specs, tasks...))
		var want float64
		for now := units.Time(0); now < r.Makespan; now += second {
			want += strandedAt(t, now, specs, r).Float() / 3600
		}
		near(t, "stranded GPU-hours", r.StrandedGPUHours, want)
	})
}
