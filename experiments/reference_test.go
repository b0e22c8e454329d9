package experiments_test

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/experiments/config"
	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/experiments/internal/spec"
	"github.com/simctl/simctl/internal/refpage"
	"github.com/simctl/simctl/scheduler"
)

func TestReferenceOfSettings(t *testing.T) {
	refpage.Hold(t, "settings", func(p *refpage.Page) { writeSettings(&page{p, experiments.DefaultRegistry()}) })
}

// A page describes what a registry offers.
type page struct {
	*refpage.Page
	registry *scheduler.Registry
}

var code, prose, ranges = refpage.Code, refpage.Prose, refpage.Ranges

// shared has the families that several settings choose from. Each is described once, under its heading.
var shared = []struct {
	heading string
	section settings.Chooser
	note    string
}{
	{"Power models", new(spec.Power), "A model's name, or a map of `model` and its options. [The model](../model.md#usage-energy-and-carbon) has the formulas."},
	{"Battery policies", new(spec.BatteryPolicy), "A policy's name, or a map of `name` and its options. [Batteries](../power.md#batteries) has the rules."},
	{"Distributions", new(spec.Distribution[float64]), "A map of `distribution` and its options, whose values are written like the quantity that is drawn.\n" +
		"[Failures](../experiments.md#failures) and [generated workloads](../workloads.md#generating) each have a short form, and further bounds."},
}

func writeSettings(p *page) {
	p.Paragraph("# Settings")
	p.Paragraph("Every key of an experiment and of its topology. [Experiments](../experiments.md) has examples, and how quantities are written.\n" +
		"A dot leads into a map, or into each entry of a list; in `--set` and `sweep`, [name the entry](../experiments.md#dotted-keys).\n" +
		"A setting with no default is off, or not needed, unless you give it.")
	root := new(spec.Experiment)
	var sections []settings.Field
	var names []string
	var plain []settings.Field
	for _, f := range settings.Fields(root) {
		if sectionOf(f) != nil {
			sections, names = append(sections, f), append(names, f.Key)
		} else {
			plain = append(plain, f)
		}
	}
	p.Contents(names)
	p.Table("Key", "Takes", "Default", "Meaning")
	p.settings("", root, plain...)
	for _, f := range sections {
		p.Paragraph("## %s", code(f.Key))
		p.Table("Key", "Takes", "Default", "Meaning")
		p.settings("", root, f)
	}
	for _, family := range shared {
		p.Paragraph("## %s\n\n%s", family.heading, family.note)
		p.variants(family.section)
	}
}

// settings writes a row for each of these fields of a section, and for all that lies under them.
func (p *page) settings(prefix string, section any, fields ...settings.Field) {
	for _, f := range fields {
		key, inner := prefix+f.Key, sectionOf(f)
		takes, fallback, help := p.describe(section, f)
		if link := p.sharedLink(inner); link != "" {
			p.Row(code(key), link, fallback, help)
			continue
		}
		p.Row(code(key), takes, fallback, help)
		if f.Value.Kind() == reflect.Map {
			key += ".NAME"
		}
		if inner != nil {
			p.settings(key+".", inner, settings.Fields(inner)...)
		}
	}
}

// sectionOf returns a new value of the struct of settings that a field holds one or several of, or else nil.
func sectionOf(f settings.Field) any {
	t := f.Value.Type()
	if kind := t.Kind(); kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map {
		t = t.Elem()
	}
	switch section := reflect.New(t).Interface(); section.(type) {
	case *settings.Path, *settings.Choice, *settings.Node:
	default:
		if t.Kind() == reflect.Struct {
			return section
		}
	}
	return nil
}

func (p *page) sharedLink(section any) string {
	if chooser, ok := section.(settings.Chooser); ok {
		for _, family := range shared {
			if noun := chooser.Family(p.registry).Noun; noun == family.section.Family(p.registry).Noun {
				return fmt.Sprintf("a [%s](#%s)", noun, strings.ToLower(strings.ReplaceAll(family.heading, " ", "-")))
			}
		}
	}
	return ""
}

// describe gives a setting's cells. A default that no tag can state ends its help, after "; by default".
func (p *page) describe(section any, f settings.Field) (takes, fallback, help string) {
	help, fallback, _ = strings.Cut(prose(f.Tag.Get("help")), "; by default")
	if help == "" {
		p.T.Errorf("the setting %s of %T has no help", f.Key, section)
	}
	if fallback = strings.TrimLeft(fallback, ", "); fallback != "" && !strings.Contains(fallback, " ") {
		fallback = code(fallback) // One word is a value; more are a description.
	}
	switch former, hasForms := section.(settings.Former); {
	case f.Is("required"):
		fallback = "required"
	case f.Tag.Get("default") != "":
		fallback = code(f.Tag.Get("default"))
	case hasForms && slices.Contains(slices.Concat(former.Forms()...), f.Key):
	case f.Value.Kind() == reflect.Bool:
		fallback = cmp.Or(fallback, "`false`")
	case f.Value.CanInt() || f.Value.CanFloat():
		fallback = cmp.Or(fallback, "`0`")
	}
	return p.takes(section, f), fallback, help + needs(sectionOf(f))
}

// needs lists the sets of keys of which a section must have one, if it has such sets.
func needs(section any) string {
	former, ok := section.(settings.Former)
	if !ok {
		return ""
	}
	var forms []string
	for _, keys := range former.Forms() {
		forms = append(forms, code(strings.Join(keys, "` + `")))
	}
	return ". Needs " + strings.Join(forms, ", or ")
}

func (p *page) takes(section any, f settings.Field) string {
	// Accepts ends with the field's value, which a section that was never decoded lacks. So ask it of a nil pointer.
	unset := settings.Field{Tag: f.Tag, Value: reflect.Zero(reflect.PointerTo(f.Value.Type()))}
	takes, _, _ := strings.Cut(ranges(unset.Accepts()), "; ")
	if bounds, isList := strings.CutPrefix(takes, "a list from"); isList {
		takes = "a list, each from" + bounds
	}
	switch f.Value.Interface().(type) {
	case settings.Path:
		takes = "a path"
	case *settings.Node:
		return "see [Sweeps](../experiments.md#sweeps)"
	case settings.Choice:
		takes = p.choice(section.(settings.Chooser))
	}
	if enumerator, ok := section.(settings.Enumerator); ok && enumerator.Enums()[f.Key] != nil {
		takes = "one of " + strings.Join(enumerator.Enums()[f.Key], ", ")
		if f.Value.Kind() == reflect.Slice {
			takes = "any" + strings.TrimPrefix(takes, "one")
		}
	}
	takes += shortForm(f)
	if f.Tag.Get("none") != "" {
		takes += ", or `none`"
	}
	return takes
}

// choice links to the policies that a section chooses from.
func (p *page) choice(section settings.Chooser) string {
	noun := section.Family(p.registry).Noun
	takes := fmt.Sprintf("a [%s](policies.md#%[1]ss)", noun)
	hasOptions := func(plugin scheduler.Plugin) bool { return len(config.PluginOptions(plugin)) > 0 }
	if slices.ContainsFunc(p.registry.All(scheduler.Kind(noun)), hasOptions) {
		takes += ", with its options beside it"
	}
	return takes
}

// shortForm says what may be written in place of a section's map, if anything.
func shortForm(f settings.Field) string {
	inner := sectionOf(f)
	if inner == nil {
		return ""
	}
	if _, expands := inner.(settings.Expander); expands {
		return ", or a single value"
	}
	for _, short := range settings.Fields(inner) {
		switch {
		case !short.Is("shorthand"):
		case f.Value.Kind() == reflect.Slice:
			return "; an entry may be just its " + code(short.Key)
		default:
			return ", or just its " + code(short.Key)
		}
	}
	return ""
}

// variants writes a family's own keys, and then the options of its variants. Neighbours that have the same share rows.
func (p *page) variants(section settings.Chooser) {
	p.Table("For", "Key", "Takes", "Default", "Meaning")
	rowsOf := func(options any) (rows [][]string) {
		for _, f := range settings.Fields(options) {
			if _, isChoice := f.Value.Interface().(settings.Choice); !isChoice {
				takes, fallback, help := p.describe(options, f)
				rows = append(rows, []string{code(f.Key), takes, fallback, help})
			}
		}
		return rows
	}
	write := func(names string, rows [][]string) {
		for _, row := range rows {
			p.Row(append([]string{names}, row...)...)
			names = ""
		}
	}
	write("all", rowsOf(section))
	var names []string
	variants := section.Family(p.registry).Variants
	for i, v := range variants {
		names = append(names, code(v.Name))
		if rows := rowsOf(v.Options); i == len(variants)-1 || !reflect.DeepEqual(rows, rowsOf(variants[i+1].Options)) {
			write(strings.Join(names, ", "), rows)
			names = nil
		}
	}
}
