package output_test

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/sim"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/trace"
)

// busyRun returns the records of n tasks of mixed sizes, in about the order in which they end.
func busyRun(n, hosts int) (*sim.Config, []sim.TaskRecord) {
	top := &topology.Topology{Clusters: []topology.Cluster{{Name: "main"}}}
	for i := range hosts {
		top.Hosts = append(top.Hosts, topology.Host{Name: "std-" + strconv.Itoa(i), Spec: &topology.Spec{}})
	}
	random := rand.New(rand.NewPCG(1, 2))
	tasks, records := make([]trace.Task, n), make([]sim.TaskRecord, n)
	for i := range tasks {
		submit, duration := units.Time(20*i), units.Time(random.ExpFloat64()*float64(30*units.Minute))
		tasks[i] = trace.Task{
			ID: strconv.Itoa(i), Replicas: 1, Submit: submit, Duration: duration, Estimate: duration, Details: trace.NoDetails,
			Request: units.Resources{Cores: units.Core << random.IntN(5), Memory: units.GiB << random.IntN(8)},
		}
		records[i] = sim.TaskRecord{
			Task: &tasks[i], Ready: submit, Start: submit, Finish: submit + duration, Run: duration,
			Attempts: 1, Host: random.Int32N(int32(hosts)), Joules: 1e5 * random.Float64(),
		}
	}
	return &sim.Config{Topology: top, Trace: &trace.Trace{Tasks: tasks, Tenants: []string{"default"}}}, records
}

func BenchmarkTasks(b *testing.B) {
	for _, size := range []struct{ tasks, hosts int }{{100, 4}, {6000, 300}, {1_000_000, 10_000}} {
		b.Run(strconv.Itoa(size.tasks), func(b *testing.B) {
			cfg, records := busyRun(size.tasks, size.hosts)
			folder := open(b, b.TempDir())
			var record output.Record
			b.ReportAllocs()
			for b.Loop() {
				w, err := folder.Begin("r1", cfg, []string{"tasks"})
				check(b, err)
				write := w.Sink().Task
				for i := range records {
					if err := write(&records[i]); err != nil {
						b.Fatal(err)
					}
				}
				check(b, w.Commit(&record))
			}
			b.ReportMetric(float64(record.Tables[0].Bytes)/float64(size.tasks), "B/row")
		})
	}
}
