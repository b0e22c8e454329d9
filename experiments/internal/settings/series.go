package settings

import (
	"math/big"
	"reflect"
	"strconv"
	"strings"

	"github.com/simctl/simctl/internal/units"
)

// A scale reads one kind of quantity, and spells it again.
type scale struct {
	t     reflect.Type
	parse func(text string) (float64, error)
	spell func(x float64) string
}

var scales = []scale{
	{nil, units.ParseNumber, decimal},
	{reflect.TypeFor[units.Watts](), wattsNotWeeks, spellWatts},
	{reflect.TypeFor[units.Time](), asFloat(units.ParseDuration), func(x float64) string { return units.Time(x).String() }},
	{reflect.TypeFor[units.MiB](), units.ParseMemory, func(x float64) string { return units.RoundDown[units.MiB](x).String() }},
	{reflect.TypeFor[units.MHz](), asFloat(units.ParseMHz), func(x float64) string { return decimal(x) + "MHz" }},
	{reflect.TypeFor[units.Watts](), asFloat(units.ParseWatts), spellWatts},
	{reflect.TypeFor[units.KWh](), asFloat(units.ParseKWh), func(x float64) string { return decimal(x) + "kWh" }},
}

// wattsNotWeeks makes 100W a power, and leaves 100w to be a duration, for a setting of unknown kind.
func wattsNotWeeks(text string) (float64, error) {
	if strings.HasSuffix(text, "w") {
		return 0, strconv.ErrSyntax
	}
	return asFloat(units.ParseWatts)(text)
}

func spellWatts(x float64) string { return decimal(x) + "W" }

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

var rangeKeys = []string{"from", "to", "step"}

// IsRange reports whether n is meant as a range, even if it is not a whole one.
func (n *Node) IsRange() bool {
	return n.Get("step") != nil || n.Get("from") != nil && (n.Get("to") != nil || len(n.Keys) == 1)
}

// Range returns the values of {from, to, step} for the setting, with to included, unless
// they are more than most. Steps are exact in decimal: three of 0.1 make 0.3.
func (t Target) Range(n *Node, most int) ([]*Node, error) {
	if err := checkKeys(n, rangeKeys, " in a range"); err != nil {
		return nil, err
	}
	for _, key := range rangeKeys {
		if n.Get(key) == nil {
			return nil, n.placeOf(key).Errorf("a range needs from, to and step")
		}
	}
	for _, s := range scales {
		if _, typed := quantities[t.t]; typed && s.t != nil && s.t != t.t {
			continue
		}
		if from, to, step := s.exact(n.Get("from")), s.exact(n.Get("to")), s.exact(n.Get("step")); from != nil && to != nil && step != nil {
			return s.series(n, from, to, step, most)
		}
	}
	return nil, n.Place.Errorf("found %s, want three numbers, or three quantities of the setting's kind", n)
}

// exact returns nil for what is not on the scale.
func (s scale) exact(n *Node) *big.Rat {
	x, err := s.parse(n.Text)
	if err != nil {
		return nil
	}
	exact, _ := new(big.Rat).SetString(decimal(x))
	return exact
}

func (s scale) series(n *Node, from, to, step *big.Rat, most int) ([]*Node, error) {
	if step.Sign() == 0 {
		return nil, n.placeOf("step").Errorf("the step is zero, so the range never ends")
	}
	steps := new(big.Rat).Quo(new(big.Rat).Sub(to, from), step)
	switch {
	case steps.Sign() < 0:
		return nil, n.Place.Errorf("steps of %s lead away from %s; swap from and to", n.Get("step"), n.Get("to"))
	case steps.Cmp(big.NewRat(int64(most), 1)) >= 0:
		return nil, n.Place.Errorf("the range is past the limit of %d values; take a larger step", most)
	}
	values := make([]*Node, new(big.Int).Quo(steps.Num(), steps.Denom()).Int64()+1)
	for i := range values {
		x, _ := from.Float64()
		values[i] = &Node{Kind: Scalar, Text: s.spell(x), Place: n.Place, Dir: n.Dir}
		from.Add(from, step)
	}
	return values, nil
}

// Seconds reads a value of the setting as a duration, if it can be one.
func (t Target) Seconds(text string) (float64, bool) {
	duration, err := units.ParseDuration(text)
	_, typed := quantities[t.t]
	return duration.Seconds(), err == nil && (!typed || t.t == reflect.TypeFor[units.Time]())
}
