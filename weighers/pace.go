package weighers

import "github.com/simctl/simctl/scheduler"

var pace = fixed("Pace", "how many times as fast as recorded the task would work on the host", paceWeigher{})

type paceWeigher struct{}

func (paceWeigher) Weigh(h *scheduler.HostView, r *scheduler.Request) float64 { return r.Pace(h) }

func (paceWeigher) Bound(hosts *scheduler.HostRange, _ *scheduler.Resources, _ bool) float64 {
	return hosts.Pace()
}
