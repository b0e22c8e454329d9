// Package sweep turns an experiment's tree of settings into one tree for each
// combination of its swept values.
package sweep

import (
	"slices"
	"strings"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/experiments/internal/spec"
	"github.com/simctl/simctl/internal/portable"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/scheduler"
)

// A Sweep is every combination of its axes' values, times every seed. Combinations
// are numbered from 0, with the last axis changing fastest.
type Sweep struct {
	Axes         []output.Axis
	Seeds        []int64
	Combinations int

	base      *settings.Node
	axes      []*axis
	given     []settings.Edit // all overrides
	overrides []settings.Edit // those that apply to every combination
}

// New reads the sweep and the seeds of an experiment's tree. An override of a swept key
// replaces that axis, and any other applies to every combination.
func New(root *settings.Node, overrides []settings.Edit) (*Sweep, error) {
	s := &Sweep{Combinations: 1, given: overrides}
	if root.Kind != settings.Map {
		return nil, new(settings.Decoder).Decode(root, new(spec.Experiment)) // It words the error.
	}
	var shaping []settings.Edit
	for _, edit := range overrides {
		if first, _, _ := strings.Cut(edit.Key, "."); slices.Contains(wholeKeys, first) {
			shaping = append(shaping, edit)
			continue
		}
		s.overrides = append(s.overrides, edit)
		if root.Get(edit.Key) != nil {
			root = root.With(edit.Key, new(settings.Node)) // A file that it names need not exist.
		}
	}
	root, err := settings.Expand[spec.Experiment](root)
	if err != nil {
		return nil, err
	}
	if s.base, err = settings.Apply[spec.Experiment](root, shaping); err != nil {
		return nil, err
	}
	if s.Seeds, err = readSeeds(s.base.Get("seeds")); err != nil {
		return nil, err
	}
	return s, s.readAxes(s.base.Get("sweep"))
}

// wholeKeys are the settings of an experiment as a whole, and not of its runs.
var wholeKeys = []string{"name", "seeds", "sweep"}

func (s *Sweep) readAxes(sweep *settings.Node) error {
	if sweep == nil {
		return nil
	}
	if sweep.Kind != settings.Map {
		return sweep.Place.Errorf("want a map from keys to their values, such as {scheduler.placement: [Mem, BestFit]}")
	}
	for i, key := range sweep.Keys {
		a, err := readAxis(key, s.locate(key), sweep.Items[i])
		if err != nil {
			return err
		}
		if err := s.override(a); err != nil {
			return err
		}
		if err := s.checkOverlap(a); err != nil {
			return err
		}
		if len(a.points) > units.MaxRuns/(s.Combinations*len(s.Seeds)) {
			return a.place.Errorf("with these %d values and %d seeds, the sweep is past the limit of %d runs", len(a.points), len(s.Seeds), units.MaxRuns)
		}
		s.Combinations *= len(a.points)
		s.axes, s.Axes = append(s.axes, a), append(s.Axes, output.Axis{Key: key, Kind: a.measure()})
	}
	return nil
}

func (s *Sweep) locate(key string) settings.Target {
	return settings.Locate[spec.Experiment](s.base, key)
}

// override hands the axis the last override of its key, if there is any.
func (s *Sweep) override(a *axis) error {
	var value *settings.Node
	s.overrides = slices.DeleteFunc(s.overrides, func(edit settings.Edit) bool {
		same := slices.Equal(s.locate(edit.Key).Path, a.target.Path)
		if same {
			value = edit.Value
		}
		return same
	})
	if value == nil {
		return nil
	}
	return a.replace(value)
}

// checkOverlap refuses an axis that would undo an earlier one, whose column would then
// name values that no run had.
func (s *Sweep) checkOverlap(a *axis) error {
	for _, earlier := range s.axes {
		if strings.EqualFold(earlier.key, a.key) {
			return a.place.Errorf("the axis %s has this name already, but for letter case; rename one", earlier.key)
		}
		for _, key := range a.keys() {
			path := s.locate(key).Path
			if slices.ContainsFunc(earlier.keys(), func(other string) bool { return slices.Equal(s.locate(other).Path, path) }) {
				return a.place.Errorf("the axis %s sets %s too; keep it in one of them", earlier.key, key)
			}
		}
	}
	return nil
}

// Warnings names the overrides that an axis undoes, as scheduler.placement does scheduler=Mem.
func (s *Sweep) Warnings() []string {
	var warnings []string
	for _, edit := range s.overrides {
		for _, a := range s.axes {
			if edit.Value.Kind == settings.Scalar && a.key != edit.Key && slices.Equal(s.spellOut(edit), a.target.Path) {
				warnings = append(warnings, edit.Value.Place.Errorf("this has no effect, since the axis %s applies after it; set that key to replace the axis", a.key).Error())
			}
		}
	}
	return warnings
}

// spellOut returns the path that an edit's value has, if it is short for a map of one key.
func (s *Sweep) spellOut(edit settings.Edit) []string {
	n, err := settings.Apply[spec.Experiment](&settings.Node{Kind: settings.Map}, []settings.Edit{edit})
	if err != nil {
		return nil
	}
	for range strings.Count(edit.Key, ".") + 1 {
		if len(n.Items) != 1 {
			return nil
		}
		n = n.Items[0]
	}
	if len(n.Keys) != 1 {
		return nil
	}
	return s.locate(edit.Key + "." + n.Keys[0]).Path
}

// ShortenPaths spells the absolute paths in labels as seen from the folder dir, since labels go into the results.
func (s *Sweep) ShortenPaths(dir string) {
	for _, a := range s.axes {
		for i, label := range portable.Labels(a.labels(), dir) {
			a.points[i].Label = label
		}
	}
}

func (s *Sweep) points(combination int) []*point {
	points := make([]*point, len(s.axes))
	for i, a := range slices.Backward(s.axes) {
		points[i] = &a.points[combination%len(a.points)]
		combination /= len(a.points)
	}
	return points
}

// Values returns a combination's value on each axis.
func (s *Sweep) Values(combination int) []output.Value {
	var values []output.Value
	for _, p := range s.points(combination) {
		values = append(values, p.Value)
	}
	return values
}

// tree returns a combination's settings, expanded.
func (s *Sweep) tree(combination int) (*settings.Node, error) {
	var edits []settings.Edit
	for _, p := range s.points(combination) {
		edits = append(edits, p.edits...)
	}
	return settings.Apply[spec.Experiment](s.base, append(edits, s.overrides...))
}

// Decode returns a combination's settings, and the decoder with what it noted of them.
func (s *Sweep) Decode(combination int, registry *scheduler.Registry) (*spec.Experiment, *settings.Decoder, error) {
	tree, err := s.tree(combination)
	if err != nil {
		return nil, nil, err
	}
	e, decoder := new(spec.Experiment), &settings.Decoder{Registry: registry}
	return e, decoder, decoder.Decode(tree, e)
}
