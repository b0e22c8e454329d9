package twin

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/nodelist"
	"github.com/simctl/simctl/internal/units"
)

// A value is what a key or column was given. Its text is empty if it is unset.
type value struct {
	text string
	at   input.Place
}

// A record holds values by their keys in lower case.
type record map[string]value

func (r record) put(key, text string, at input.Place) {
	if at.Field = key; text == "(null)" || strings.EqualFold(text, "N/A") {
		text = ""
	}
	r[strings.ToLower(key)] = value{text, at}
}

// get returns the value of the first of the keys that is there.
func (r record) get(keys ...string) value {
	for _, key := range keys {
		if v, has := r[strings.ToLower(key)]; has {
			return v
		}
	}
	return value{}
}

// is reports whether the value is one of these words, in any letter case.
func (v value) is(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(v.text, word) })
}

func (v value) yes() bool { return v.is("yes", "true", "up", "1") }

func (v value) endless() bool { return v.is("unlimited", "infinite", "-1") }

// active reports whether the value switches something on.
func (v value) active() bool {
	zero := strings.Trim(strings.TrimSuffix(strings.TrimSuffix(v.text, " min"), " sec"), "0:-.") == ""
	return !zero && !v.is("no", "none", "false", "off") && !strings.HasSuffix(strings.ToLower(v.text), "/none")
}

// items returns those of a list with commas.
func (v value) items() []string {
	return strings.FieldsFunc(v.text, func(r rune) bool { return r == ',' || r == ' ' })
}

// options reads a list such as bf_continue,bf_window=720. A bare word has the value yes.
func (v value) options() record {
	options := record{}
	for _, item := range v.items() {
		key, text, valued := strings.Cut(item, "=")
		if !valued {
			text = "yes"
		}
		options.put(key, text, v.at)
	}
	return options
}

// lists reports whether any of the words is among the value's items.
func (v value) lists(words ...string) bool {
	return slices.ContainsFunc(v.items(), func(item string) bool { return value{text: item}.is(words...) })
}

func (s *Site) want(v value, what string) {
	s.fail(v.at.Errorf("found %.60q, want %s", v.text, what))
}

// checkName refuses a name that is too long to be a key of an experiment.
func (s *Site) checkName(v value) {
	if len(v.text) > units.MaxSlurmName {
		s.fail(v.at.Errorf("the name %.60q is past the limit of %d bytes", v.text, units.MaxSlurmName))
	}
}

// count reads a whole number.
func (s *Site) count(v value, unset int64) int64 {
	if v.text == "" {
		return unset
	}
	n, err := strconv.ParseUint(v.text, 10, 32)
	if err != nil {
		s.want(v, "a whole number from 0 to 4294967295")
		return unset
	}
	return int64(n)
}

// amount reads a number that may end in K, M, G, T or P, which are powers of 1024. Bare is the power
// that a number without one has, and that the result is in.
func (s *Site) amount(v value, bare int) float64 {
	number, power := cutPower(v.text, bare)
	return s.number(value{number, v.at}, 0) * math.Pow(1024, float64(power-bare))
}

func cutPower(text string, bare int) (number string, power int) {
	if len(text) > 1 {
		if i := strings.Index("KMGTP", strings.ToUpper(text[len(text)-1:])); i >= 0 {
			return text[:len(text)-1], i + 1
		}
	}
	return text, bare
}

// The powers of 1024 that sizes are in.
const (
	ones = 0
	mebi = 2
	gibi = 3
)

func (s *Site) number(v value, unset float64) float64 {
	if v.text == "" {
		return unset
	}
	x, err := strconv.ParseFloat(v.text, 64)
	if err != nil || !(x >= 0 && x <= 1e18) {
		s.want(v, "a number that is not negative")
		return unset
	}
	return x
}

// checkFactor refuses a multiplier of usage, worked out from v, that is too large for an experiment.
func (s *Site) checkFactor(v value, x float64) {
	if x > 1e12 {
		s.want(v, "a factor of at most 1e12")
	}
}

var slurmTime = regexp.MustCompile(`^(?:(\d{1,5})-)?(\d{1,8})(?::(\d{1,8}))?(?::(\d{1,8}))?$`)

// span reads a time in any of Slurm's formats. As Slurm does, it rounds up to a minute.
func (s *Site) span(v value, unset units.Time) units.Time {
	parts := slurmTime.FindStringSubmatch(v.text)
	switch {
	case v.text == "" || v.is("none"):
		return unset
	case v.endless():
		return units.Never
	case parts == nil:
		s.want(v, "a time: minutes, minutes:seconds, hours:minutes:seconds, or days-hours[:minutes[:seconds]]")
		return unset
	}
	sizes := []units.Time{units.Day, units.Hour, units.Minute, units.Second}
	if parts[1] == "" && parts[4] == "" {
		sizes = []units.Time{0, units.Minute, units.Second, 0}
	}
	var t units.Time
	for i, size := range sizes {
		n, _ := strconv.Atoi(parts[i+1]) // A part that is left out is 0.
		t += units.Time(n) * size
	}
	return min((t+units.Minute-1)/units.Minute*units.Minute, units.MaxTime)
}

// names spells a list of nodes out.
func (s *Site) names(v value) []string {
	names, err := nodelist.Expand(strings.Join(v.items(), ","))
	if err != nil {
		s.fail(v.at.Errorf("found %.60q; %w", v.text, err))
	}
	return names
}
