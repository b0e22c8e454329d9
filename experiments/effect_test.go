package experiments_test

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/experiments/internal/spec"
	"github.com/simctl/simctl/internal/parquetout/parquettest"
)

// A trial is an entry of trials.yaml in testdata/settings.txtar, which describes it.
type trial struct {
	Under []struct {
		Key, Unit string
		Given     map[string]any
	}
	Given, Inert map[string]any
	Vary, Same   map[string][]any
}

// readTrials makes the archive's files the working directory. It returns a trial for each place.
func readTrials(t *testing.T) (trials []trial) {
	t.Chdir(unpack(t, "../testdata/settings.txtar"))
	var written []trial
	if err := yaml.Unmarshal(must(os.ReadFile("trials.yaml")), &written); err != nil {
		t.Fatal(err)
	}
	for _, w := range written {
		if w.Under == nil {
			trials = append(trials, w)
		}
		for _, place := range w.Under {
			var placed trial
			text := strings.NewReplacer("KEY", place.Key, "_U", place.Unit).Replace(string(must(yaml.Marshal(w))))
			if err := yaml.Unmarshal([]byte(text), &placed); err != nil {
				t.Fatal(err)
			}
			maps.Copy(placed.Given, place.Given)
			trials = append(trials, placed)
		}
	}
	return trials
}

var only = flag.String("setting", "", "make only the trials that vary a setting with this in its key")

func TestEachSettingChangesTheResults(t *testing.T) {
	for _, trial := range readTrials(t) {
		if !strings.Contains(fmt.Sprint(trial.Vary, trial.Same), *only) {
			continue
		}
		start := map[string]any{}
		maps.Copy(start, trial.Given)
		for key, values := range trial.Vary {
			start[key] = values[0]
		}
		unchanged := outcome(t, start, nil)
		for key, values := range trial.Vary {
			seen := map[string]any{unchanged: values[0]}
			for _, value := range values[1:] {
				got := outcome(t, start, map[string]any{key: value})
				if twin, repeated := seen[got]; repeated {
					t.Errorf("%s: %v gives the same results as %v, with %v", key, value, twin, start)
				}
				seen[got] = value
			}
		}
		for key, value := range trial.Inert {
			e := must(experiments.Load(t.Context(), "experiment.yaml", experiments.DefaultRegistry(), fmt.Sprint(key, "=", value)))
			if want := filepath.Ext(key) + ": this setting has no effect"; !strings.Contains(strings.Join(e.Warnings, "\n"), want) {
				t.Errorf("%s: the warnings are %q", key, e.Warnings)
			}
		}
		for key, values := range trial.Same {
			for _, value := range values[1:] {
				if outcome(t, start, map[string]any{key: value}) != outcome(t, start, map[string]any{key: values[0]}) {
					t.Errorf("%s: %v differs from %v", key, value, values[0])
				}
			}
		}
	}
}

// outcome runs experiment.yaml with the settings of start and change. It digests the name of the
// results folder and the tables, less the columns that only tell runs apart.
func outcome(t *testing.T, start, change map[string]any) string {
	all := maps.Clone(start)
	maps.Copy(all, change)
	var sets []string
	for _, key := range slices.Sorted(maps.Keys(all)) {
		sets = append(sets, key+"="+string(must(json.Marshal(all[key]))))
	}
	e, err := experiments.Load(t.Context(), "experiment.yaml", experiments.DefaultRegistry(), sets...)
	if err != nil {
		t.Fatalf("%s: %v", sets, err)
	}
	digest := sha256.New()
	fmt.Fprintln(digest, e.Out)
	e.Out = t.TempDir()
	execute(t, e, experiments.Options{})
	for _, path := range must(filepath.Glob(filepath.Join(e.Out, "*", "*.parquet"))) {
		fmt.Fprintln(digest, filepath.Base(filepath.Dir(path)), contentOf(t, path))
	}
	fmt.Fprintln(digest, contentOf(t, filepath.Join(e.Out, "summary.parquet")))
	return string(digest.Sum(nil))
}

func contentOf(t *testing.T, path string) (cells []any) {
	table := parquettest.ReadFile(t, path)
	columns := slices.DeleteFunc(table.Columns, func(name string) bool { return name == "run" || name == "seed" })
	for _, row := range table.Rows {
		for _, column := range columns {
			cells = append(cells, row[column])
		}
	}
	return cells
}

func TestEachSettingHasATrial(t *testing.T) {
	all, trials := settingsOf(new(spec.Experiment), "", nil), readTrials(t)
	for _, s := range all {
		if !slices.ContainsFunc(trials, s.triedBy) {
			t.Errorf("testdata/settings.txtar has no trial of %s", s)
		}
	}
	if len(all) < 300 {
		t.Errorf("found just %d settings", len(all))
	}
}

// A setting is a dotted key that holds a value, or chooses among variants.
type setting struct {
	key     string
	values  []string // all that it may have, if they can be listed
	namedBy string   // if it chooses: the key that names the variant in a map
	of      *variant // if it is an option of one
}

type variant struct{ key, namedBy, name string }

func (s setting) String() string {
	text := s.key
	if s.of != nil {
		text += " given " + s.of.key + ": " + s.of.name
	}
	if len(s.values) > 0 {
		text += " with each of " + strings.Join(s.values, ", ")
	}
	return text
}

// position is the part of a key that picks an entry of a list.
var position = regexp.MustCompile(`\.\d+\.`)

func (s setting) triedBy(t trial) bool {
	if t.Inert[s.key] != nil {
		return true
	}
	var varied []any
	for key, values := range t.Vary {
		if position.ReplaceAllString(key, ".") == s.key {
			varied = values
		}
	}
	if len(varied) < 2 || s.of != nil && nameIn(t.Given[s.of.key], s.of.namedBy) != s.of.name {
		return false
	}
	tried := slices.Concat(varied, t.Same[s.key])
	return !slices.ContainsFunc(s.values, func(name string) bool {
		return !slices.ContainsFunc(tried, func(value any) bool { return nameIn(value, s.namedBy) == name })
	})
}

func nameIn(value any, key string) any {
	if options, ok := value.(map[string]any); ok {
		return options[key]
	}
	return value
}

// settingsOf lists the settings of a struct as the loader finds them. A list stands for its only
// entry, and a map of structs for the one named default.
func settingsOf(section any, prefix string, of *variant) (all []setting) {
	for _, f := range settings.Fields(section) {
		key, kind := prefix+f.Key, f.Value.Type()
		for kind.Kind() == reflect.Pointer || kind.Kind() == reflect.Slice {
			kind = kind.Elem()
		}
		if kind.Kind() == reflect.Map && kind.Elem().Kind() == reflect.Struct {
			key, kind = key+".default", kind.Elem()
		}
		switch inner := reflect.New(kind).Interface(); inner.(type) {
		case *settings.Choice:
			choice := setting{key: strings.TrimSuffix(prefix, "."), namedBy: f.Key}
			for _, v := range section.(settings.Chooser).Family(experiments.DefaultRegistry()).Variants {
				if strings.EqualFold(v.Name, "external") {
					continue // It needs another program, so the Python package's tests try it.
				}
				choice.values = append(choice.values, v.Name)
				all = append(all, settingsOf(v.Options, prefix, &variant{choice.key, f.Key, v.Name})...)
			}
			all = append(all, choice)
		case *settings.Path, *settings.Node:
			all = append(all, setting{key: key, of: of})
		default:
			if kind.Kind() == reflect.Struct {
				all = append(all, settingsOf(inner, key+".", of)...)
			} else {
				all = append(all, setting{key: key, of: of, values: strings.FieldsFunc(f.Tag.Get("enum"), func(r rune) bool { return r == ',' })})
			}
		}
	}
	return all
}
