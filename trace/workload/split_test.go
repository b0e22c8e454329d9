package workload

import (
	"testing"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/trace"
)

func TestSplitKeepsEveryGPUAndAddsNone(t *testing.T) {
	for gpus, want := range map[units.MilliGPUs]struct {
		parts int32
		each  units.Resources
	}{
		500:   {1, units.Resources{Cores: 10000, Memory: 100, GPUs: 500}},
		8000:  {1, units.Resources{Cores: 10000, Memory: 100, GPUs: 8000}},
		9000:  {3, units.Resources{Cores: 3334, Memory: 34, GPUs: 3000}},
		11000: {11, units.Resources{Cores: 910, Memory: 10, GPUs: 1000}},
		12000: {2, units.Resources{Cores: 5000, Memory: 50, GPUs: 6000}},
		64000: {8, units.Resources{Cores: 1250, Memory: 13, GPUs: 8000}},
	} {
		tr := &trace.Trace{Tasks: []trace.Task{{
			Replicas: 2, Request: units.Resources{Cores: 10000, Memory: 100, GPUs: gpus}, Details: &trace.Details{Job: &trace.Job{Hosts: 2}},
		}}}
		split, err := Split(tr, 8)
		if err != nil {
			t.Fatal(err)
		}
		if got := split.Tasks[0]; got.Replicas != 2*want.parts || got.Request != want.each || got.Job.Hosts != int(got.Replicas) {
			t.Errorf("%v GPUs: got %d of %v on %d hosts, want twice %v", gpus.Float(), got.Replicas, got.Request, got.Job.Hosts, want)
		}
		if old := tr.Tasks[0]; old.Replicas != 2 || old.Job.Hosts != 2 {
			t.Errorf("the original became %+v", old)
		}
	}
}

func TestSplitRefuses(t *testing.T) {
	wide := units.Resources{Cores: 1, GPUs: 2 * units.GPU}
	for _, task := range []trace.Task{{Replicas: units.MaxReplicas, Request: wide}, {Replicas: 1, Request: wide, Fragments: trace.Range{To: 1}}} {
		if _, err := Split(&trace.Trace{Tasks: []trace.Task{task}}, 1); err == nil {
			t.Errorf("%+v was split", task)
		}
	}
}
