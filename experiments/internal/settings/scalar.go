package settings

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strings"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/units"
)

// A numeric is a kind of number or quantity.
type numeric struct {
	noun string
	// parse gives the value in the unit of its Go type, and show spells it again.
	parse func(text string) (float64, error)
	show  func(value float64) any
}

var (
	number = numeric{"a number", units.ParseNumber, func(x float64) any { return x }}
	whole  = numeric{"a whole number", parseWhole, func(x float64) any { return int64(x) }}

	quantities = map[reflect.Type]numeric{
		reflect.TypeFor[units.Time]():       {"a duration", asFloat(units.ParseDuration), func(x float64) any { return units.Time(x).String() }},
		reflect.TypeFor[units.MiB]():        {"an amount of memory", parseMemory, func(x float64) any { return units.MiB(x).String() }},
		reflect.TypeFor[units.MHz]():        {"a speed", asFloat(units.ParseMHz), func(x float64) any { return fmt.Sprint(x, "MHz") }},
		reflect.TypeFor[units.Watts]():      {"a power", asFloat(units.ParseWatts), func(x float64) any { return fmt.Sprint(x, "W") }},
		reflect.TypeFor[units.KWh]():        {"an energy", asFloat(units.ParseKWh), func(x float64) any { return fmt.Sprint(x, "kWh") }},
		reflect.TypeFor[units.Rate]():       {"a rate", asFloat(units.ParseRate), func(x float64) any { return fmt.Sprint(x, "/s") }},
		reflect.TypeFor[units.Millicores](): thousandths("a number of cores", units.MaxCores.Float()),
		reflect.TypeFor[units.MilliGPUs]():  thousandths("a number of GPUs", units.MaxGPUs.Float()),
	}
)

func numericOf(v reflect.Value) (numeric, bool) {
	if quantity, ok := quantities[v.Type()]; ok {
		return quantity, true
	}
	if v.CanFloat() {
		return number, true
	}
	return whole, v.CanInt()
}

func asFloat[Q ~int64 | ~float64](parse func(string) (Q, error)) func(string) (float64, error) {
	return func(text string) (float64, error) {
		q, err := parse(text)
		return float64(q), err
	}
}

func parseWhole(text string) (float64, error) {
	x, err := units.ParseNumber(text)
	if err != nil || x != math.Trunc(x) {
		return 0, fmt.Errorf("found %q, want a whole number", text)
	}
	return x, nil
}

// parseMemory rounds down, as thousandths does, since settings state capacities.
func parseMemory(text string) (float64, error) {
	mib, err := units.ParseMemory(text)
	return float64(units.RoundDown[units.MiB](mib)), err
}

func thousandths(noun string, most float64) numeric {
	parse := func(text string) (float64, error) {
		x, err := units.ParseNumber(text)
		switch {
		case err != nil || x < 0:
			return 0, fmt.Errorf("found %q, want %s", text, noun)
		case x > most:
			return 0, fmt.Errorf("%s is past the limit of %.0f", text, most)
		}
		return float64(units.RoundDown[int64](x * 1000)), nil
	}
	return numeric{noun, parse, func(x float64) any { return x / 1000 }}
}

func decodeScalar(n *Node, v reflect.Value, tag reflect.StructTag) error {
	if kind, ok := numericOf(v); ok {
		return kind.decode(n, v, tag)
	}
	switch v.Kind() {
	case reflect.Bool:
		return decodeBool(n, v)
	case reflect.String:
		return decodeString(n, v, tag.Get("enum"))
	}
	return fmt.Errorf("%s: a setting cannot have the Go type %s", n.Place, v.Type())
}

func decodeBool(n *Node, v reflect.Value) error {
	switch strings.ToLower(n.Text) {
	case "true", "yes", "on":
		v.SetBool(true)
	case "false", "no", "off":
		v.SetBool(false)
	default:
		return n.mismatch("true or false")
	}
	return nil
}

func decodeString(n *Node, v reflect.Value, enum string) error {
	if n.Kind != Scalar {
		return n.mismatch("text")
	}
	text := n.Text
	if enum != "" {
		var err error
		if text, err = OneOf(text, strings.Split(enum, ",")); err != nil {
			return n.Place.Wrap(err)
		}
	}
	v.SetString(text)
	return nil
}

// OneOf returns the choice that text spells, in any letter case.
func OneOf(text string, choices []string) (string, error) {
	for _, choice := range choices {
		if input.Fold(choice) == input.Fold(text) {
			return choice, nil
		}
	}
	return "", fmt.Errorf("found %q; %s", text, input.Suggest(text, choices))
}

const unlimited = "unlimited"

// commaNumber matches a quantity such as 1,400W.
var commaNumber = regexp.MustCompile(`^([1-9]\d{0,2}),(\d{3})( ?[A-Za-z/]*)$`)

func (k numeric) decode(n *Node, v reflect.Value, tag reflect.StructTag) error {
	if n.Kind != Scalar {
		return n.mismatch(k.noun)
	}
	mayBeUnlimited := tag.Get(unlimited) == "true" && v.CanFloat()
	if mayBeUnlimited && strings.EqualFold(n.Text, unlimited) {
		v.SetFloat(math.Inf(1))
		return nil
	}
	if tag.Get("none") == "zero" && strings.EqualFold(n.Text, "none") {
		v.SetZero()
		return nil
	}
	x, err := k.parse(n.Text)
	if parts := commaNumber.FindStringSubmatch(n.Text); err != nil && parts != nil {
		return n.Place.Errorf("%q is ambiguous: its mark may be decimal or group thousands; write %[2]s%[3]s%[4]s or %[2]s.%[3]s%[4]s", n.Text, parts[1], parts[2], parts[3])
	} else if err != nil && mayBeUnlimited {
		return n.mismatch(k.noun + " or " + unlimited)
	} else if err != nil {
		return n.Place.Wrap(err)
	}
	if err := k.checkBounds(n, x, tag); err != nil {
		return err
	}
	switch {
	case v.CanFloat() && !v.OverflowFloat(x):
		v.SetFloat(x)
	case v.CanInt() && math.Abs(x) < 1<<53 && !v.OverflowInt(int64(x)):
		v.SetInt(int64(x))
	default:
		return n.mismatch(k.noun + " nearer to zero")
	}
	return nil
}

var bounds = []struct {
	tag, words, keyword string // keyword is JSON Schema's
	holds               func(x, bound float64) bool
}{
	{"min", "at least", "minimum", func(x, bound float64) bool { return x >= bound }},
	{"above", "more than", "exclusiveMinimum", func(x, bound float64) bool { return x > bound }},
	{"max", "at most", "maximum", func(x, bound float64) bool { return x <= bound }},
}

func (k numeric) checkBounds(n *Node, x float64, tag reflect.StructTag) error {
	for _, b := range bounds {
		text, has := tag.Lookup(b.tag)
		if !has {
			continue
		}
		bound, err := k.parse(text)
		if err != nil {
			return fmt.Errorf("%s: the tag %s in this setting's definition: %w", n.Place, b.tag, err)
		}
		if !b.holds(x, bound) {
			return n.Place.Errorf("found %s, want %s %s", n.Text, b.words, text)
		}
	}
	return nil
}
