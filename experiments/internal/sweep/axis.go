package sweep

import (
	"regexp"
	"slices"
	"strings"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/experiments/internal/spec"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/sim"
	"github.com/simctl/simctl/topology"
)

// An axis is one key of a sweep.
type axis struct {
	key    string
	target settings.Target
	place  input.Place
	bundle bool // the key is no setting: each point sets keys of its own
	points []point
}

// A point is one value of an axis.
type point struct {
	output.Value
	edits []settings.Edit
}

// varyRange matches a range as size's --vary takes it.
var varyRange = regexp.MustCompile(`^(\d+)\.\.(\d+)$`)

func readAxis(key string, target settings.Target, n *settings.Node) (*axis, error) {
	a := &axis{key: key, target: target, place: n.Place}
	if err := checkVaries(key, n.Place); err != nil {
		return nil, err
	}
	first, _, _ := strings.Cut(key, ".")
	a.bundle = !slices.Contains(runKeys(), first)
	var err error
	switch {
	case a.bundle:
		err = a.readBundles(n)
	case n.IsRange():
		err = a.readRange(n)
	case n.Kind == settings.Map:
		for i, label := range n.Keys {
			a.add(label, n.Items[i])
		}
	case varyRange.MatchString(n.Text):
		err = n.Place.Errorf("found %q; write a range as %s", n.Text, varyRange.ReplaceAllString(n.Text, "{from: $1, to: $2, step: 1}"))
	case n.Kind == settings.Scalar:
		a.add(n.Text, n)
	default:
		for _, item := range n.Items {
			a.add(item.String(), item)
		}
	}
	if err != nil {
		return nil, err
	}
	return a, a.checkLabels()
}

func runKeys() []string {
	var keys []string
	for _, f := range settings.Fields(new(spec.Run)) {
		keys = append(keys, f.Key)
	}
	return keys
}

func checkVaries(key string, place input.Place) error {
	switch first, _, _ := strings.Cut(key, "."); {
	case first == "seed" || first == "seeds":
		return place.Errorf("seeds are not an axis; write `seeds: 10`, or a list, beside sweep")
	case slices.Contains(wholeKeys, first):
		return place.Errorf("%s is the same for all of an experiment's runs, and cannot be swept", first)
	}
	return nil
}

func (a *axis) add(label string, value *settings.Node) {
	placed := *value
	placed.Place.Field = a.place.Field // A position in the axis would read as part of the key.
	a.points = append(a.points, point{output.Value{Label: label}, []settings.Edit{{Key: a.key, Value: &placed}}})
}

func (a *axis) readRange(n *settings.Node) error {
	values, err := a.target.Range(n, units.MaxRuns)
	for _, value := range values {
		a.add(value.Text, value)
	}
	return err
}

func (a *axis) readBundles(n *settings.Node) error {
	notPairs := func(item *settings.Node) bool { return item.Kind != settings.Map && item.Kind != settings.Null }
	if n.Kind != settings.Map || slices.ContainsFunc(n.Items, notPairs) {
		first, _, dotted := strings.Cut(a.key, ".")
		if dotted {
			return n.Place.Errorf("unknown key; %s (A key is spelt in full, as in topology.clusters.hosts.NAME.count.)", input.Suggest(first, runKeys()))
		}
		return n.Place.Errorf("unknown key; %s (An axis that is no setting maps each label to KEY: VALUE pairs.)", input.Suggest(first, runKeys()))
	}
	if isColumn(a.key) {
		return n.Place.Errorf("the summary has a column of this name already; give the axis another")
	}
	for i, pairs := range n.Items {
		p := point{Value: output.Value{Label: n.Keys[i]}}
		for j, key := range pairs.Keys {
			if err := checkVaries(key, pairs.Items[j].Place); err != nil {
				return err
			}
			p.edits = append(p.edits, settings.Edit{Key: key, Value: pairs.Items[j]})
		}
		a.points = append(a.points, p)
	}
	return nil
}

// isColumn ignores letter case, as SQL does.
func isColumn(name string) bool {
	name = strings.ToLower(name)
	metrics := output.Summarize(&sim.Config{Topology: new(topology.Topology)}, sim.Summary{})
	return name == "run" || name == "seed" || slices.ContainsFunc(metrics, func(m output.Metric) bool { return m.Name == name })
}

func (a *axis) checkLabels() error {
	if len(a.points) == 0 {
		return a.place.Errorf("there are no values; want a list, a range {from, to, step}, or a map from labels to values")
	}
	seen := map[string]bool{}
	for _, p := range a.points {
		if seen[p.Label] {
			return a.place.Errorf("%s is listed twice; keep one", p.Label)
		}
		seen[p.Label] = true
	}
	return nil
}

func (a *axis) labels() []string {
	labels := make([]string, len(a.points))
	for i, p := range a.points {
		labels[i] = p.Label
	}
	return labels
}

// replace gives the axis a range, a list or one value. A label stands for its value.
func (a *axis) replace(n *settings.Node) error {
	old, labels := a.points, a.labels()
	a.points, a.place = nil, n.Place
	if n.IsRange() && !a.bundle {
		return a.readRange(n)
	}
	values := []*settings.Node{n}
	isNew := func(value *settings.Node) bool { return !slices.Contains(labels, value.String()) }
	if n.Kind == settings.List && (!a.target.IsList() || len(n.Items) > 0 && !slices.ContainsFunc(n.Items, isNew)) {
		values = n.Items
	}
	for _, value := range values {
		switch i := slices.Index(labels, value.String()); {
		case i >= 0 && (a.bundle || old[i].edits[0].Value.String() != labels[i]):
			a.points = append(a.points, old[i])
		case a.bundle:
			return n.Place.Errorf("the axis has no label %q; %s", value, input.Suggest(value.String(), labels))
		default:
			a.add(value.String(), value)
		}
	}
	return a.checkLabels()
}

// keys lists the keys that the axis sets.
func (a *axis) keys() []string {
	var keys []string
	for _, p := range a.points {
		for _, edit := range p.edits {
			keys = append(keys, edit.Key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// measure returns the kind of the axis's column, and gives the points their numbers.
func (a *axis) measure() output.AxisKind {
	switch {
	case a.bundle:
	case a.number(func(text string) (float64, bool) { x, err := units.ParseNumber(text); return x, err == nil }):
		return output.AxisNumber
	case a.number(a.target.Seconds):
		return output.AxisSeconds
	}
	return output.AxisText
}

// number gives each point its number, if all have one.
func (a *axis) number(parse func(string) (float64, bool)) bool {
	numbered := slices.Clone(a.points)
	for i, p := range numbered {
		var ok bool
		if numbered[i].Number, ok = parse(p.edits[0].Value.Text); !ok {
			return false
		}
	}
	a.points = numbered
	return true
}
