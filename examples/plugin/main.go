// This program is simctl with one more weigher, which avoids hosts that failed recently.
package main

import (
	"log"

	"github.com/simctl/simctl/cmd"
	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/scheduler"
)

type options struct {
	Window scheduler.Time `yaml:"window" help:"how long after its restart a host is avoided" min:"1ms"`
}

type avoidFailed struct {
	options
	trustedFrom map[int]scheduler.Time // by host
}

func (w *avoidFailed) HostChanged(now scheduler.Time, h *scheduler.HostView, change scheduler.Change) {
	if change.Kind == scheduler.Restarted {
		w.trustedFrom[h.Index()] = now + w.Window
	}
}

func (w *avoidFailed) Weigh(h *scheduler.HostView, r *scheduler.Request) float64 {
	if r.Now < w.trustedFrom[h.Index()] {
		return 0
	}
	return 1
}

func main() {
	registry := experiments.DefaultRegistry()
	err := registry.Add(scheduler.WeigherPlugin("AvoidFailed", "0 for a host that failed recently, else 1",
		options{Window: scheduler.Hour},
		func(o options) scheduler.Weigher { return &avoidFailed{o, map[int]scheduler.Time{}} }))
	if err != nil {
		log.Fatal(err)
	}
	cmd.Main(registry)
}
