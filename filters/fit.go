package filters

import "github.com/simctl/simctl/scheduler"

// fit stands for a check that the framework makes of every host, listed or not.
// Listing it can only set a ratio.
type fit func(*scheduler.Ratios)

func (f fit) Overcommit(r *scheduler.Ratios) { f(r) }

func (fit) Keep(h *scheduler.HostView, r *scheduler.Request) bool {
	return h.Fits(r.Resources) && r.Task.Selector.Matches(h.Labels)
}

type ratioOptions struct {
	Ratio float64 `yaml:"ratio" help:"how many times its capacity a host may have allocated" min:"0.001" unlimited:"true"`
}

func ratio(name, resource string, set func(*scheduler.Ratios, float64)) scheduler.Plugin {
	help := "hosts with room for the request's " + resource + " (always applied; list it to overcommit)"
	return scheduler.FilterPlugin(name, help, ratioOptions{Ratio: 1}, func(o ratioOptions) scheduler.Filter {
		return fit(func(r *scheduler.Ratios) { set(r, o.Ratio) })
	})
}

func always(name, help string) scheduler.Plugin {
	return scheduler.FilterPlugin(name, help+" (always applied)", scheduler.NoOptions{}, func(scheduler.NoOptions) scheduler.Filter {
		return fit(func(*scheduler.Ratios) {})
	})
}
