// Package opendc translates an experiment of the OpenDC simulator, in its legacy or its SDK
// dialect, into simctl's YAML. It only translates: what the settings mean, and which values
// they take, is for package spec to say.
package opendc

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/units"
)

// Options says where the translation will be.
type Options struct {
	Dir string // the YAML file's folder
	// Store is given the files of the native trace that an inline workload becomes, by name.
	// It returns the folder that holds them, or that will.
	Store func(files map[string][]byte) (folder string, err error)
}

// A Translation is an experiment in simctl's terms.
type Translation struct {
	YAML []byte
	// Settings is YAML, parsed. Its places are those in the JSON that each setting comes from.
	Settings *settings.Node
	Warnings []string
}

// ErrNative is Translate's error for simctl's own settings, spelled as JSON.
var ErrNative = errors.New("this is an experiment of simctl's, not of OpenDC's")

// Translate reads the experiment at path, and the JSON files that it names.
func Translate(path string, options Options) (*Translation, error) {
	t := &translator{Options: options, path: path, warned: map[string]bool{}}
	root, err := t.loader.read(path, input.Place{File: path})
	switch {
	case err != nil:
		return nil, err
	case root.Get("topologies") == nil && cmp.Or(root.Get("topology"), root.Get("workload"), root.Get("sweep")) != nil:
		return nil, input.Place{File: path}.Wrap(ErrNative)
	case root.Get("topologies") == nil && root.Get("clusters") != nil:
		return nil, input.Place{File: path}.Errorf("this is a topology; want the experiment that lists it under topologies")
	}
	written := t.object(root).experiment()
	if t.err != nil {
		return nil, t.err
	}
	t.holdCarbon()
	for _, o := range t.objects {
		o.warnOfUnread()
	}
	text, err := render(written, path, t.notes)
	if err != nil {
		return nil, err
	}
	parsed, err := settings.Parse(text, filepath.Join(options.Dir, filepath.Base(path)))
	if bad, ok := errors.AsType[*input.Error](err); ok {
		return nil, input.Place{File: path}.Errorf("in its translation: %w", bad.Cause)
	}
	relocate(parsed, written)
	return &Translation{YAML: text, Settings: parsed, Warnings: t.warnings}, nil
}

// A translator holds what the parts of one translation share.
type translator struct {
	Options
	path   string
	sdk    bool // the dialect
	loader loader

	objects  []*object
	err      error // the first
	warnings []string
	warned   map[string]bool
	notes    []string // for the YAML's heading

	batteries bool             // some topology has one
	carbon    []*settings.Node // the settings that name carbon traces
	stretches []stretch        // of the workloads, if there is such a setting
}

func (t *translator) fail(err error) { t.err = cmp.Or(t.err, err) }

func (t *translator) refuse(place input.Place, what, advice string) {
	t.fail(place.Errorf("simctl does not model %s; %s", what, advice))
}

var positions = regexp.MustCompile(`\.\d+`)

// warn gives a warning once for all the entries of a list.
func (t *translator) warn(place input.Place, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if kind := place.File + positions.ReplaceAllString(place.Field, "") + text; !t.warned[kind] {
		t.warnings, t.warned[kind] = append(t.warnings, place.Errorf("%s", text).Error()), true
	}
}

// differs says why results may not be OpenDC's, as a warning and in the YAML. The text must not be the user's.
func (t *translator) differs(place input.Place, text string) {
	if !slices.Contains(t.notes, text) {
		t.notes = append(t.notes, text)
		t.warn(place, "%s", text)
	}
}

func (o *object) experiment() *settings.Node {
	topologies := o.entries(o.need("topologies"))
	o.sdk = len(topologies) > 0 && topologies[0].Get("pathToFile") == nil
	o.skip("id")
	name := strings.Trim(strings.NewReplacer("/", "-", `\`, "-").Replace(o.text("name", "")), "-. ")
	if o.has("outputFolder") {
		o.warn(o.at("outputFolder"), "simctl leaves OpenDC's folder alone; its results go to results/ beside the experiment, or where --out says")
	}
	root := mapping(o.node.Place).With("name", scalar(o.at("name"), cmp.Or(name, stem(o.path))))
	axes := mapping(o.node.Place)
	for _, l := range lists {
		fixed, key, axis := o.axis(l)
		root.Keys, root.Items = append(root.Keys, fixed.Keys...), append(root.Items, fixed.Items...)
		if axis != nil {
			axes = axes.With(key, axis)
		}
	}
	if seeds := o.seeds(); seeds != nil {
		root = root.With("seeds", seeds)
	}
	if len(axes.Keys) > 0 {
		root = root.With("sweep", axes)
	}
	return root
}

func (o *object) seeds() *settings.Node {
	runs, place := o.whole("runs", 1, 1), o.at("runs")
	first := read(o, "initialSeed", 0, func(text string) (int64, error) {
		seed, err := strconv.ParseInt(text, 10, 63) // A bit is left for adding the runs.
		if err != nil {
			return 0, fmt.Errorf("found %q, want a whole number", text)
		}
		return seed, nil
	})
	switch {
	case runs > units.MaxRuns:
		o.fail(place.Errorf("%d is past the limit of %d runs", runs, units.MaxRuns))
		return nil
	case first == 0 && runs == 1:
		return nil
	case first == 0:
		return scalar(place, runs)
	}
	seeds := list(place)
	for i := range int64(runs) {
		seeds.Items = append(seeds.Items, scalar(place, first+i))
	}
	return seeds
}
