package settings

import (
	"maps"
	"reflect"
	"regexp"
	"strings"
	"unicode"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/units"
)

// The loader takes any scalar as text, whatever type YAML gives it.
var (
	textSchema = Schema{"type": []string{"string", "number", "boolean"}}
	pathSchema = AnyOf(Schema{"type": "string", "minLength": 1}, Schema{"type": "number"}, Schema{"type": "boolean"})
)

// Patterns keep to what Go, Python and JavaScript have in common, which leaves out (?i).
const (
	numeral    = `[ ,]*\+?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`
	bareNumber = `[-+]?((\d[\d_]*\.?|\.\d)[\d_]*([eE][-+]?[\d_]+)?|0[xX][\da-fA-F_.]+[pP][-+]?\d+)`
	clockSpan  = `(\d+(-| days?,? ))?\d+:[0-5]\d:[0-5]\d(\.\d+)?`
	isoSpan    = `P([\d.]+D)?(T([\d.]+H)?([\d.]+M)?([\d.]+S)?)?`
)

var (
	timeUnit = anyCase(`(ns|us|µs|ms|s|m|h|d|w|y|(millisecond|sec|second|min|minute|hr|hour|day|week|year)s?)`)
	duration = `(` + numeral + `|(` + numeral + `\s*` + timeUnit + `\s*)+|` + clockSpan + `|` + isoSpan + `)`
)

// A notation says how a numeric is written.
type notation struct {
	name, pattern, example string
	// A bare number is in unit, of which 1 comes to bare in the Go type. With a bare of 0 it is refused.
	unit string
	bare float64
}

// whole returns the pattern of a text that has nothing else.
func (n notation) whole() string { return `^\s*(` + n.pattern + `)\s*$` }

var (
	plainNotation = notation{"number", bareNumber, "a number", "", 1}
	notations     = map[reflect.Type]notation{
		reflect.TypeFor[units.Time]():       {"duration", duration, "a duration such as 90s, 1h30m, 2d or 01:30:00", "s", float64(units.Second)},
		reflect.TypeFor[units.MiB]():        {"memory", `0+\.?0*|` + numeral + `\s*` + anyCase(`(b|bytes|(k|m|g|t|p|e)i?b?)`), "an amount of memory such as 512MiB or 64GB", "", 0},
		reflect.TypeFor[units.MHz]():        {"speed", numeral + `\s*` + anyCase(`((k|m|g)?hz)?`), "a speed such as 2.1GHz or 2100MHz", "MHz", 1},
		reflect.TypeFor[units.Watts]():      {"power", numeral + `\s*(MW|` + anyCase(`(k?w|watts?)?`) + `)`, "a power such as 180W or 1.2kW", "W", 1},
		reflect.TypeFor[units.KWh]():        {"energy", numeral + `\s*(MWh|` + anyCase(`(k?wh)?`) + `)`, "an energy such as 320kWh or 1.5MWh", "kWh", 1},
		reflect.TypeFor[units.Rate]():       {"rate", bareNumber + `\s*(/\s*(` + timeUnit + `\s*)?` + duration + `?)?`, "a rate such as 120/h or 0.5/s", "1/s", 1},
		reflect.TypeFor[units.Millicores](): {"number", bareNumber, "a number", "cores", float64(units.Core)},
		reflect.TypeFor[units.MilliGPUs]():  {"number", bareNumber, "a number", "GPUs", float64(units.GPU)},
	}
)

// anyCase lets each letter of a pattern without classes or escapes match in both cases.
func anyCase(pattern string) string {
	var both strings.Builder
	for _, r := range pattern {
		if lower, upper := unicode.ToLower(r), unicode.ToUpper(r); lower != upper {
			both.WriteString("[" + string(lower) + string(upper) + "]")
		} else {
			both.WriteRune(r)
		}
	}
	return both.String()
}

func matching(pattern, want string) Schema {
	return Schema{"type": "string", "pattern": pattern, "patternErrorMessage": "Want " + want + ".", "errorMessage": "Want " + want + "."}
}

// foldedPattern matches the texts that input.Fold makes equal to one of the names.
func foldedPattern(names ...string) string {
	const separators = `[-_ ]*`
	patterns := make([]string, len(names))
	for i, name := range names {
		for _, r := range input.Fold(name) {
			patterns[i] += anyCase(regexp.QuoteMeta(string(r))) + separators
		}
	}
	return "^" + separators + "(" + strings.Join(patterns, "|") + ")$"
}

// oneOfSchema has the names as an editor should offer them, and then every other spelling.
func oneOfSchema(names []string, more Schema) Schema {
	offered := Schema{"enum": names}
	maps.Copy(offered, more)
	return AnyOf(matching(foldedPattern(names...), "one of "+strings.Join(names, ", ")), offered)
}

// Word returns the schema of a word in any letter case.
func (d *Definitions) Word(word string) Schema {
	return d.Define(word, Schema{"type": "string", "pattern": "^" + anyCase(word) + "$", "examples": []string{word}, "patternErrorMessage": "Want " + word + "."})
}

// NumberText returns the schema of a number in quotes.
func (d *Definitions) NumberText() Schema { return d.text(plainNotation) }

func (d *Definitions) text(n notation) Schema {
	return d.Define(n.name+"-text", matching(n.whole(), n.example))
}

func (d *Definitions) choice(family Family) Schema {
	var names, helps []string
	for _, variant := range family.Variants {
		names, helps = append(names, variant.Name), append(helps, variant.Help)
	}
	if names == nil {
		return Schema{"not": Schema{}}
	}
	return d.Define(strings.ReplaceAll(family.Noun, " ", "-")+"-name", oneOfSchema(names, Schema{"enumDescriptions": helps}))
}

// enumOf returns the texts that a field is limited to, if it is.
func enumOf(section any, f Field) []string {
	if enum := f.Tag.Get("enum"); enum != "" {
		return strings.Split(enum, ",")
	} else if enumerator, ok := section.(Enumerator); ok {
		return enumerator.Enums()[f.Key]
	}
	return nil
}

func (d *Definitions) scalar(t reflect.Type, tag reflect.StructTag, enum []string) Schema {
	switch kind, isNumeric := numericOf(reflect.Zero(t)); {
	case isNumeric && tag.Get(unlimited) == "true":
		return AnyOf(d.numeric(t, kind, tag), d.Word(unlimited))
	case isNumeric:
		return d.numeric(t, kind, tag)
	case t.Kind() == reflect.Bool:
		return AnyOf(Schema{"type": "boolean"}, d.Define("boolean-text", matching(anyCase(`^(true|false|yes|no|on|off)$`), "true or false")))
	case enum != nil:
		return oneOfSchema(enum, nil)
	}
	return textSchema
}

// numeric bounds a bare number. Of text, a pattern can check the form alone.
func (d *Definitions) numeric(t reflect.Type, kind numeric, tag reflect.StructTag) Schema {
	bare := Schema{"type": "number"}
	n, isQuantity := notations[t]
	switch {
	case isQuantity && n.bare == 0:
		return AnyOf(d.text(n), Schema{"const": 0, "errorMessage": "Want " + n.example + "."})
	case isQuantity:
		bare["minimum"] = 0
	case reflect.Zero(t).CanInt():
		n, bare["type"] = plainNotation, "integer"
	default:
		n = plainNotation
	}
	for _, b := range bounds {
		if bound, err := kind.parse(tag.Get(b.tag)); err == nil {
			bare[b.keyword] = bound / n.bare
		}
	}
	return AnyOf(bare, d.text(n))
}
