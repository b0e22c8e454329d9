package scheduler

import (
	"fmt"
	"slices"

	"github.com/simctl/simctl/internal/input"
)

// Kind tells what a plug-in is. Each kind has its own names.
type Kind string

// The kinds of plug-in.
const (
	KindPreset  Kind = "preset"
	KindFilter  Kind = "filter"
	KindWeigher Kind = "weigher"
	KindQueue   Kind = "queue"
)

// A Plugin is a named constructor with options. Runs build their own instances, so
// an instance may keep state without locks.
//
// Options are a struct, NoOptions if there are none. Each exported field is a
// setting, described by its tags:
//
//	Window Time `yaml:"window" help:"how long a failure counts against a host" min:"1ms"`
//
// A field is a bool, an int, a float64, a string, a File, a quantity such as Time or MiB, or a
// struct of such settings, or a slice or string-keyed map of those. The tags min, above and max bound a number or
// quantity; enum lists the allowed strings with commas between them; and
// required:"true" has no default. For other checks, give the struct a method
// Validate() error.
type Plugin struct {
	Kind Kind
	Name string
	Help string // one line
	// Rules are the defaults that a queue or a preset brings; a preset's come before a queue's.
	Rules *Rules
	// Traits are a queue's, but for External.
	Traits Traits

	options func() any
	build   func(options any, rules Rules) (any, error)
}

// Traits say which settings a queue acts on, so that users can be warned of the others.
type Traits struct {
	Weight, Guarantee, IsolatedHosts bool // it reads that one of a tenant's Terms
	PicksHosts                       bool // by its own rule, and not by the placement's weighers
	// External says that a plug-in of any kind asks something outside the experiment, so its runs are never reused as done.
	External bool
	// Suspends says that by default the tasks which it preempts keep their work, and may be preempted any number of times.
	Suspends bool
}

// A File is an option that names a file or folder. Its Name is ready to open, having been resolved against
// the file that holds the setting, or empty if none is given. The run's id follows its contents and not its name.
type File = input.File

// NoOptions is the options of a plug-in that has none.
type NoOptions struct{}

func newPlugin[O any](kind Kind, name, help string, defaults O, build func(O, Rules) (any, error)) Plugin {
	return Plugin{
		Kind: kind, Name: name, Help: help,
		options: func() any { options := defaults; return &options },
		build:   func(options any, rules Rules) (any, error) { return build(*options.(*O), rules) },
	}
}

// FilterPlugin describes a filter.
func FilterPlugin[O any](name, help string, defaults O, build func(O) Filter) Plugin {
	return newPlugin(KindFilter, name, help, defaults, func(o O, _ Rules) (any, error) { return build(o), nil })
}

// WeigherPlugin describes a weigher. The settings multiplier and scale are the
// framework's, and not among its options.
func WeigherPlugin[O any](name, help string, defaults O, build func(O) Weigher) Plugin {
	return newPlugin(KindWeigher, name, help, defaults, func(o O, _ Rules) (any, error) { return build(o), nil })
}

// QueuePlugin describes a queue discipline. build returns an error, in words for
// the user, if the discipline cannot follow the rules.
func QueuePlugin[O any](name, help string, defaults O, build func(O, Rules) (Queue, error)) Plugin {
	return newPlugin(KindQueue, name, help, defaults, func(o O, r Rules) (any, error) { return build(o, r) })
}

// PresetPlugin gives a name to a placement.
func PresetPlugin(name, help string, placement Placement) Plugin {
	return newPlugin(KindPreset, name, help, NoOptions{}, func(NoOptions, Rules) (any, error) { return placement, nil })
}

// WithRules returns a queue or a preset that brings these default rules.
func (p Plugin) WithRules(rules Rules) Plugin {
	p.Rules = &rules
	return p
}

// WithTraits returns a queue that declares these traits.
func (p Plugin) WithTraits(traits Traits) Plugin {
	p.Traits = traits
	return p
}

// Placement returns the placement that a preset stands for. Do not change its lists.
func (p Plugin) Placement() Placement { return instance[Placement](new(instances), p.Choose()) }

// Choose returns the plug-in with its default options.
func (p Plugin) Choose() Choice { return Choice{Plugin: p, Options: p.options()} }

// A Choice is a plug-in with its options set.
type Choice struct {
	Plugin Plugin
	// Options points to the plug-in's options struct. Its slices and maps are shared
	// with the defaults: replace them rather than change them.
	Options any
}

// A Registry maps names to plug-ins. Names match in any letter case, with or
// without "-" and "_". The zero value is empty and ready to use.
type Registry struct{ plugins []Plugin }

// Add registers plug-ins, and refuses a name that its kind already has.
func (r *Registry) Add(plugins ...Plugin) error {
	for _, p := range plugins {
		if _, err := r.Find(p.Kind, p.Name); err == nil {
			return fmt.Errorf("there is already a %s named %s", p.Kind, p.Name)
		}
		r.plugins = append(r.plugins, p)
	}
	return nil
}

// All returns the plug-ins of one kind, in the order in which they were added.
func (r *Registry) All(kind Kind) []Plugin {
	return slices.DeleteFunc(slices.Clone(r.plugins), func(p Plugin) bool { return p.Kind != kind })
}

// Find returns a plug-in by name. Its error suggests a near miss.
func (r *Registry) Find(kind Kind, name string) (Plugin, error) {
	var names []string
	folded := input.Fold(name)
	for _, p := range r.plugins {
		if p.Kind != kind {
			continue
		}
		if input.Fold(p.Name) == folded {
			return p, nil
		}
		names = append(names, p.Name)
	}
	return Plugin{}, fmt.Errorf("unknown %s %q; %s", kind, name, input.Suggest(name, names))
}
