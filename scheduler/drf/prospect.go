package drf

import "github.com/simctl/simctl/scheduler"

// A prospect is what a host would be without some of its tasks.
type prospect struct {
	Host *scheduler.HostView
	Room scheduler.Resources // the largest request that would fit
	Free scheduler.Resources // for all replicas together
	Key  float64             // if the plan PlacesByKey
}

func without(p *scheduler.Plan, h *scheduler.HostView, chosen func(*scheduler.Task) bool) prospect {
	room, free, key := p.Internal().Without(h, chosen)
	return prospect{h, room, free, key}
}

// reach returns the largest request that a host would have room for, were its GPUs all one device.
func reach(p *prospect) scheduler.Resources { return p.Free.Min(p.Host.Capacity) }
