package spec

import (
	"slices"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
)

// Scheduler says in which order tasks start, and where.
type Scheduler struct {
	settings.Source
	Placement Placement `yaml:"placement" id:"always" shorthand:"true" help:"how a host is chosen, or just a preset's name"`
	Queue     Queue     `yaml:"queue" id:"always" help:"the order of waiting tasks"`

	Backfill    Backfill `yaml:"backfill" id:"always" help:"what happens behind a task that does not fit"`
	Preemption  bool     `yaml:"preemption" id:"always" help:"whether running tasks may be stopped to make room; by default, as the queue has it"`
	PartitionBy string   `yaml:"partition_by" none:"true" help:"a label, such as partition: a blocked task then holds up only those whose selectors give it the same value"`

	Period     *units.Time `yaml:"period" none:"true" help:"puts each pass of the scheduler off to the next multiple of this; by default, no delay"`
	MaxWait    *units.Time `yaml:"max_wait" none:"true" help:"a task expires once it has waited this long in one stretch; 0s places it at once or turns it away"`
	MaxOverrun *units.Time `yaml:"max_overrun" none:"true" help:"a task is ended once an attempt has run this long past its estimate; 0s makes estimates time limits"`
	Defer      *Defer      `yaml:"defer" help:"holds deferrable tasks back until carbon is low; true takes the defaults, and none switches a preset's off"`

	deferral *scheduler.Deferral // what Defer comes to
}

// Complete takes the rules that the user has not given from the preset and the queue,
// and refuses those that the queue cannot follow.
func (s *Scheduler) Complete(d *settings.Decoder) error {
	if valueOr(s.Period, 0) == 0 {
		s.Period = nil // The same run has the same id.
	}
	preset, queue := chosen(d, scheduler.KindPreset, s.Placement.Name).Plugin, s.Queue.choice.Plugin
	for _, key := range []string{"name", "weighers", "subset_size"} {
		bringsMore := key == "name" && (preset.Rules != nil || len(preset.Placement().Filters) > 0)
		if s.Placement.Has(key) {
			d.WarnUnless(!queue.Traits.PicksHosts || bringsMore, s.Placement.At(key),
				"the queue %s ignores this setting: it picks hosts by its own rule", queue.Name)
		}
	}
	s.completeDeferral(d, preset, queue)
	if err := s.completeRules(d, defaultRules(preset, queue)); err != nil {
		return err
	}
	if err := s.checkLocality(queue); err != nil {
		return err
	}
	if queue.Name == "drf" && s.Queue.Has("protected_fraction") {
		d.WarnUnless(s.Preemption, s.At("queue"), "protected_fraction has no effect, since scheduler.preemption is false")
	}
	return nil
}

// checkLocality refuses a locality that the queue would not keep to.
func (s *Scheduler) checkLocality(queue scheduler.Plugin) error {
	switch p := &s.Placement; {
	case p.Locality != "any" && queue.Traits.PicksHosts:
		return p.At("locality").Errorf("the queue %s picks hosts by its own rule; remove this setting", queue.Name)
	case p.Locality == "require" && s.Preemption && (queue.Name == "priority" || queue.Name == "drf"):
		return p.At("locality").Errorf("the queue %s makes room for one replica after another, wherever that costs least; "+
			"write prefer, or set scheduler.preemption to false", queue.Name)
	}
	return nil
}

// External reports whether any plug-in asks something outside the experiment.
func (s *Scheduler) External() bool {
	return s.Queue.choice.Plugin.Traits.External ||
		slices.ContainsFunc(s.Placement.Weighers, func(w Weigher) bool { return w.choice.Plugin.Traits.External }) ||
		slices.ContainsFunc(s.Placement.Filters, func(f Filter) bool { return f.choice.Plugin.Traits.External })
}

func (s *Scheduler) policy() scheduler.Policy {
	return scheduler.Policy{
		Placement: s.Placement.build(), Queue: s.Queue.choice, Rules: s.rules(), Period: valueOr(s.Period, 0), MaxWait: s.MaxWait,
	}
}

// Placement is a preset, with changes. Once complete, it has the preset's filters
// and weighers in its own lists.
type Placement struct {
	settings.Source
	Name         settings.Choice `yaml:"name" default:"Mem" shorthand:"true" help:"the preset to start from"`
	Filters      []Filter        `yaml:"filters" open:"true" help:"conditions that a host must meet, besides the preset's"`
	Weighers     []Weigher       `yaml:"weighers" empty:"true" help:"the terms of a host's score, in place of the preset's; an empty list is first fit"`
	SubsetSize   int             `yaml:"subset_size" id:"always" default:"1" min:"1" max:"1000000" help:"draws uniformly among this many best hosts"`
	RandomDevice bool            `yaml:"random_device" help:"draws the GPU for a fraction among those with room, in place of the fullest or the weigher's choice"`

	Locality string `yaml:"locality" default:"any" enum:"any,prefer,require" help:"prefer keeps a task's replicas in the fewest racks and hosts that have room; require waits for as few as on an empty cluster"`
	random   bool
}

// Family lists the presets.
func (*Placement) Family(r *scheduler.Registry) settings.Family {
	return family(r, scheduler.KindPreset)
}

// Complete takes from the preset what the user has not given.
func (p *Placement) Complete(d *settings.Decoder) error {
	preset := chosen(d, scheduler.KindPreset, p.Name).Plugin.Placement()
	listed := map[string]bool{}
	for _, filter := range p.Filters {
		if listed[filter.Name.Name] {
			return filter.Place().Errorf("the filter %s is listed twice; keep one", filter.Name.Name)
		}
		listed[filter.Name.Name] = true
	}
	for _, choice := range slices.Backward(preset.Filters) {
		if !listed[choice.Plugin.Name] {
			p.Filters = slices.Insert(p.Filters, 0, Filter{Name: named(choice), choice: choice})
		}
	}
	if !p.Has("subset_size") {
		p.SubsetSize = max(1, preset.SubsetSize)
	}
	p.checkWeighers(d)
	if !p.Has("weighers") {
		p.random = preset.Random
		for _, term := range preset.Weighers {
			p.Weighers = append(p.Weighers, Weigher{Name: named(term.Weigher), Multiplier: term.Multiplier, Scale: !term.Unscaled, choice: term.Weigher})
		}
	} else if preset.Random {
		return p.At("weighers").Errorf("the preset %s draws among all hosts and takes no weighers; remove one or the other", p.Name.Name)
	}
	if p.random && p.SubsetSize > 1 {
		d.Warn(p.At("subset_size"), "the preset %s ignores this setting: it draws among all hosts", p.Name.Name)
		p.SubsetSize = 1
	}
	return nil
}

// checkWeighers notes whether the settings of the user's weighers can matter.
func (p *Placement) checkWeighers(d *settings.Decoder) {
	several := len(p.Weighers) > 1
	for _, w := range p.Weighers {
		if w.Has("scale") {
			d.WarnUnless(several, w.At("scale"), "this setting has no effect, since a lone weigher ranks hosts alike, scaled or not")
		}
		if w.Has("multiplier") {
			d.WarnUnless(several || w.Multiplier <= 0 || w.Multiplier == 1, w.At("multiplier"),
				"this setting has no effect, since of a lone weigher's multiplier only the sign matters")
		}
	}
}

func (p *Placement) build() scheduler.Placement {
	placement := scheduler.Placement{SubsetSize: p.SubsetSize, Random: p.random, RandomDevice: p.RandomDevice}
	placement.Locality = map[string]scheduler.Locality{"prefer": scheduler.LocalityPrefer, "require": scheduler.LocalityRequire}[p.Locality]
	for _, f := range p.Filters {
		placement.Filters = append(placement.Filters, f.choice)
	}
	for _, w := range p.Weighers {
		placement.Weighers = append(placement.Weighers, scheduler.Term{Weigher: w.choice, Multiplier: w.Multiplier, Unscaled: !w.Scale})
	}
	return placement
}

// Filter is a filter with its options.
type Filter struct {
	settings.Source
	Name   settings.Choice `yaml:"name" required:"true" shorthand:"true" help:"a filter's name"`
	choice scheduler.Choice
	listed bool // by the user, and not by the preset
}

// Family lists the filters.
func (*Filter) Family(r *scheduler.Registry) settings.Family { return family(r, scheduler.KindFilter) }

// Complete finds the plug-in.
func (f *Filter) Complete(d *settings.Decoder) error {
	f.choice, f.listed = chosen(d, scheduler.KindFilter, f.Name), true
	return nil
}

// Weigher is one term of a host's score.
type Weigher struct {
	settings.Source
	Name       settings.Choice `yaml:"name" required:"true" shorthand:"true" help:"a weigher's name"`
	Multiplier float64         `yaml:"multiplier" id:"always" default:"1" min:"-1e12" max:"1e12" help:"the weight of its term; a negative one prefers low values"`
	Scale      bool            `yaml:"scale" id:"always" default:"true" help:"whether its values are first scaled to 0..1 over the eligible hosts"`
	choice     scheduler.Choice
}

// Family lists the weighers.
func (*Weigher) Family(r *scheduler.Registry) settings.Family {
	return family(r, scheduler.KindWeigher)
}

// Complete finds the plug-in.
func (w *Weigher) Complete(d *settings.Decoder) error {
	w.choice = chosen(d, scheduler.KindWeigher, w.Name)
	return nil
}

// Queue is a queue discipline with its options.
type Queue struct {
	settings.Source
	Name   settings.Choice `yaml:"name" default:"fifo" shorthand:"true" help:"a queue's name"`
	choice scheduler.Choice
}

// Family lists the queues.
func (*Queue) Family(r *scheduler.Registry) settings.Family {
	queues := family(r, scheduler.KindQueue)
	queues.Lenient = true
	return queues
}

// Complete finds the plug-in.
func (q *Queue) Complete(d *settings.Decoder) error {
	q.choice = chosen(d, scheduler.KindQueue, q.Name)
	return nil
}

func family(r *scheduler.Registry, kind scheduler.Kind) settings.Family {
	family := settings.Family{Noun: string(kind)}
	for _, plugin := range r.All(kind) {
		family.Variants = append(family.Variants, named(plugin.Choose()))
	}
	return family
}

func named(c scheduler.Choice) settings.Choice {
	return settings.Choice{
		Name: c.Plugin.Name, Options: c.Options, Help: c.Plugin.Help,
		Defaults: func() any { return c.Plugin.Choose().Options },
	}
}

// chosen is the inverse of named.
func chosen(d *settings.Decoder, kind scheduler.Kind, c settings.Choice) scheduler.Choice {
	plugin, _ := d.Registry.Find(kind, c.Name) // The name came from this registry.
	return scheduler.Choice{Plugin: plugin, Options: c.Options}
}
