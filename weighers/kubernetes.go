package weighers

import (
	"errors"
	"math"

	"github.com/simctl/simctl/scheduler"
)

// These are the resource scores of the Kubernetes scheduler: whole numbers from 0 to 100.
var (
	leastAllocated = scheduler.WeigherPlugin("LeastAllocated", "Kubernetes' score for the share that would be free",
		defaultResources, func(o resourceOptions) scheduler.Weigher { return allocationWeigher{o.weights(), percentFree} })
	mostAllocated = scheduler.WeigherPlugin("MostAllocated", "Kubernetes' score for the share that would be allocated",
		defaultResources, func(o resourceOptions) scheduler.Weigher { return allocationWeigher{o.weights(), percentUsed} })
	balancedAllocation = scheduler.WeigherPlugin("BalancedAllocation", "Kubernetes' score for how evenly resources would be allocated",
		defaultResources, func(o resourceOptions) scheduler.Weigher { return balanceWeigher{o.weights()} })
)

type resourceOptions struct {
	Resources map[string]int `yaml:"resources" help:"the resources that count (cores, memory, gpus), each with a weight from 1 to 100"`
}

var (
	defaultResources = resourceOptions{map[string]int{"cores": 1, "memory": 1}}
	resourceNames    = [...]string{"cores", "memory", "gpus"}
)

// A vector has a value for each of resourceNames.
type vector [len(resourceNames)]int64

func vectorOf(r scheduler.Resources) vector {
	return vector{int64(r.Cores), int64(r.Memory), int64(r.GPUs)}
}

func (o resourceOptions) weights() (weights vector) {
	for i, name := range resourceNames {
		weights[i] = int64(o.Resources[name])
	}
	return weights
}

func (o resourceOptions) Validate() error {
	valid := 0
	for _, weight := range o.weights() {
		if weight >= 1 && weight <= 100 {
			valid++
		}
	}
	if valid == 0 || valid != len(o.Resources) {
		return errors.New("resources must give one or more of cores, memory and gpus a weight from 1 to 100")
	}
	return nil
}

// shares returns what would be allocated on h, and its capacity. The capacity is zero for what
// does not count: a resource that the host lacks, and GPUs if the request has none.
func shares(h *scheduler.HostView, r *scheduler.Request) (used, capacity vector) {
	counted := h.Capacity
	if r.GPUs == 0 {
		counted.GPUs = 0
	}
	return vectorOf(h.Allocated().Plus(r.Resources).Min(counted)), vectorOf(counted)
}

func percentFree(used, capacity int64) int64 { return (capacity - used) * 100 / capacity }
func percentUsed(used, capacity int64) int64 { return used * 100 / capacity }

type allocationWeigher struct {
	weights vector
	percent func(used, capacity int64) int64
}

func (w allocationWeigher) Weigh(h *scheduler.HostView, r *scheduler.Request) float64 {
	used, capacity := shares(h, r)
	var sum, weights int64
	for i, weight := range w.weights {
		if weight > 0 && capacity[i] > 0 {
			sum += weight * w.percent(used[i], capacity[i])
			weights += weight
		}
	}
	return float64(sum / max(weights, 1))
}

// balanceWeigher, like Kubernetes', asks only whether a resource has a weight.
type balanceWeigher struct{ weights vector }

func (w balanceWeigher) Weigh(h *scheduler.HostView, r *scheduler.Request) float64 {
	used, capacity := shares(h, r)
	fractions := make([]float64, 0, len(resourceNames))
	for i, weight := range w.weights {
		if weight > 0 && capacity[i] > 0 {
			fractions = append(fractions, float64(used[i])/float64(capacity[i]))
		}
	}
	return math.Trunc((1 - deviation(fractions)) * 100)
}

// deviation returns the population standard deviation, in Kubernetes' order of operations,
// which decides how the score truncates.
func deviation(x []float64) float64 {
	switch len(x) {
	case 0, 1:
		return 0
	case 2:
		return math.Abs((x[0] - x[1]) / 2)
	}
	mean := (x[0] + x[1] + x[2]) / 3
	var squares float64
	for _, v := range x {
		squares += float64((v - mean) * (v - mean))
	}
	return math.Sqrt(squares / 3)
}
