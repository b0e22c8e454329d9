package table

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/simctl/simctl/internal/input"
)

// A Field is something that a column may hold. Its name matches a header in any
// letter case, whatever the spaces and punctuation: "Submit (ms)" is submit_ms.
type Field struct {
	Name    string
	Aliases []string // other names for it
	// Foreign are other programs' names for it, which count only in a file that lacks its own.
	Foreign []string
	// Role is the native column that it gives, if that is not its Name. It is the
	// key by which Options.Columns and Options.Units reach the field.
	Role string
	// Units are the suffixes that the name may carry to give bare numbers a unit.
	Units Units
	// Bare is the unit of bare numbers under no suffix. With none, Duration and
	// Moment take them as seconds and Memory refuses them.
	Bare string
}

// Units maps a unit's name to its size.
type Units map[string]float64

// The units of each kind of quantity, in milliseconds, MiB, MHz, watts and g/kWh.
var (
	TimeUnits = Units{
		"ns": 1e-6, "us": 1e-3, "ms": 1, "s": 1e3, "sec": 1e3, "secs": 1e3, "seconds": 1e3,
		"min": 60e3, "minutes": 60e3, "h": 3600e3, "hours": 3600e3, "d": 86400e3, "days": 86400e3,
	}
	MemoryUnits = Units{
		"b": 1.0 / mib, "bytes": 1.0 / mib, "kib": 1.0 / 1024, "mib": 1, "gib": 1024, "tib": mib,
		"kb": 1e3 / mib, "mb": 1e6 / mib, "gb": 1e9 / mib, "tb": 1e12 / mib,
	}
	SpeedUnits  = Units{"mhz": 1, "ghz": 1e3}
	PowerUnits  = Units{"w": 1, "watts": 1, "kw": 1e3}
	CarbonUnits = Units{"g/kWh": 1, "kg/MWh": 1, "lb/MWh": pound, "lbs/MWh": pound, "lb/kWh": 1e3 * pound, "kg/kWh": 1e3, "t/MWh": 1e3}
	// PriceUnits are in any one currency for a kWh.
	PriceUnits = Units{
		"/kWh": 1, "EUR/kWh": 1, "USD/kWh": 1, "GBP/kWh": 1, "ct/kWh": 1e-2, "p/kWh": 1e-2,
		"/MWh": 1e-3, "EUR/MWh": 1e-3, "EUR/MWhe": 1e-3, "USD/MWh": 1e-3, "GBP/MWh": 1e-3,
	}
)

const (
	mib   = 1 << 20
	pound = 0.45359237 // kg
)

// filler is what the name of a unit may hold besides, as in gCO2eq/kWh and lbs_co2_per_mwh.
var filler = regexp.MustCompile(`co2(eq?)?|per`)

// find returns the size of the unit with a folded name, or 0.
func (u Units) find(folded string) float64 {
	if size := u[folded]; size != 0 {
		return size
	}
	for name, size := range u {
		if strings.Contains(name, "/") && fold(name) == filler.ReplaceAllString(folded, "") {
			return size
		}
	}
	return 0
}

// Size returns the size of the unit with a name, in any letter case.
func (u Units) Size(name string) (float64, error) {
	if size := u.find(fold(name)); size != 0 {
		return size, nil
	}
	names := slices.SortedFunc(maps.Keys(u), func(a, b string) int { return cmp.Or(cmp.Compare(u[a], u[b]), cmp.Compare(a, b)) })
	return 0, fmt.Errorf("found %q, want one of the units %s", name, strings.Join(names, ", "))
}

func (f Field) role() string { return cmp.Or(f.Role, f.Name) }

func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, strings.ReplaceAll(name, "₂", "2"))
}

// match reports whether a folded header names f, and the size of its unit, or 0.
func (f Field) match(header string) (scale float64, ok bool) {
	for _, name := range slices.Concat([]string{f.Name}, f.Aliases, f.Foreign) {
		suffix, ok := strings.CutPrefix(header, fold(name))
		if ok && suffix == "" {
			return f.Units[f.Bare], true
		}
		if ok && f.Units.find(suffix) != 0 {
			return f.Units.find(suffix), true
		}
	}
	return 0, false
}

// NearMisses warns of each unread column whose name is close to that of a field
// which the file lacks. Call it once the columns have been asked for.
func (r *Reader) NearMisses() []string {
	var warnings []string
	for i, name := range r.names {
		if slices.ContainsFunc(r.columns, func(c *Column) bool { return c.index == i }) {
			continue
		}
		for _, f := range r.options.Fields {
			if resembles(fold(name), fold(f.Name)) && !r.Has(f) {
				warnings = append(warnings, fmt.Sprintf("%s: the column %q is ignored; did you mean %q?", r.header, name, f.Name))
				break
			}
		}
	}
	return warnings
}

func resembles(header, field string) bool {
	const shortest = 3 // "mem" is a hint; "m" is not.
	if min(len(header), len(field)) < shortest {
		return false
	}
	_, near := input.Nearest(header, []string{field})
	return near || strings.HasPrefix(header, field) || strings.HasPrefix(field, header)
}

// words splits a name at its spaces and punctuation, and folds each part.
func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(norm.NFKC.String(name)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// suffix returns the size of the unit that a name states after its first word, or 0. That is
// its last word, or several such as lb/MWh.
func (f Field) suffix(name string) float64 {
	const longest = 4 // lbs_co2_per_mwh
	all := words(name)
	for i := 1; i < len(all); i++ {
		for end := min(len(all), i+longest); end > i+1 || end > i && end == len(all); end-- {
			if size := f.Units.find(strings.Join(all[i:end], "")); size != 0 {
				return size
			}
		}
	}
	return 0
}
