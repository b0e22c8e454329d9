package spec

import (
	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/trace"
	"github.com/simctl/simctl/trace/workload"
)

// Resample shuffles a workload, and cuts or fills it up to a share of the hosts' capacity.
type Resample struct {
	settings.Source
	Resource string  `yaml:"resource" required:"true" enum:"cores,memory,gpus" help:"what the tasks' requests are added up in"`
	Share    float64 `yaml:"share" required:"true" above:"0" max:"1000000" help:"what they add up to, over the hosts' capacity, such as 1.3"`
}

func (r *Resample) amount(of units.Resources) float64 {
	return map[string]float64{"cores": float64(of.Cores), "memory": float64(of.Memory), "gpus": float64(of.GPUs)}[r.Resource]
}

func (r *Resample) apply(tr *trace.Trace, seed int64, capacity units.Resources) (*trace.Trace, error) {
	if r == nil {
		return tr, nil
	}
	if r.amount(capacity) == 0 {
		return nil, r.At("resource").Errorf("the hosts have no %s of which this could be a share", r.Resource)
	}
	tr, err := workload.Resample(tr, seed, r.amount, r.Share*r.amount(capacity))
	return tr, r.Place().Wrap(err)
}
