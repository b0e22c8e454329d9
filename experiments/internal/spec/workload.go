package spec

import (
	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/trace/tracefile"
)

// Workload says which tasks a run replays.
type Workload struct {
	settings.Source
	Path   settings.Path `yaml:"path" required:"true" shorthand:"true" help:"a trace's file or folder"`
	Format string        `yaml:"format" help:"the trace's format; by default, told from the file"`
}

// Complete checks the format's name.
func (w *Workload) Complete(*settings.Decoder) (err error) {
	if w.Has("format") {
		w.Format, err = settings.OneOf(w.Format, tracefile.Formats())
	}
	return w.At("format").Wrap(err)
}

// Options returns what the trace's reader needs to know.
func (w *Workload) Options() tracefile.Options { return tracefile.Options{Format: w.Format} }
