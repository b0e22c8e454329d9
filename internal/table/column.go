package table

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/units"
)

// kind is what a column stores. In a text file it is always texts.
type kind uint8

const (
	texts    kind = iota
	integers      // in ints, booleans too
	reals         // in floats
	instants      // in ints, as milliseconds since 1970
	spans         // in ints, as milliseconds
	lists
)

// A vector is one column's cells in a batch of rows.
type vector struct {
	kind   kind
	n      int
	local  bool     // instants are readings of a clock in no stated zone
	text   []string // trimmed; empty where null
	ints   []int64
	floats []float64
	lists  [][]string
	null   []bool // of ints and floats; empty if none is
}

// A Column reads the current row's cell. A cell that is not what a method asks
// for is a fault of the Reader's, and the method returns zero. The nil *Column
// stands for one that the file lacks: it is Empty, and has no Text and no List.
type Column struct {
	vector
	r     *Reader
	index int // in the header
	name  string
	scale float64 // of bare numbers; 0 if they have no stated unit
	inUTC bool    // by its name

	compact compactDates
}

// Name returns the column's name in the file.
func (c *Column) Name() string { return c.name }

// Assume gives bare numbers a unit of this size unless they have one, and reports whether it did.
func (c *Column) Assume(size float64) bool {
	lacked := c.scale == 0
	c.scale = cmp.Or(c.scale, size)
	return lacked
}

// Place returns where the current cell is.
func (c *Column) Place() input.Place {
	p := c.r.Place()
	p.Field = c.name
	return p
}

// Check makes an error, unless it is nil, a fault of the current cell.
func (c *Column) Check(err error) {
	if err != nil {
		c.r.fail(c.Place().Wrap(err))
	}
}

// Try calls read, and returns a fault that it meets without making it the Reader's.
func (c *Column) Try(read func()) (err error) {
	if r := c.r; r.err == nil {
		n := r.n
		read()
		err, r.err, r.done, r.n = r.err, nil, false, n
	}
	return err
}

// Want makes the current cell a fault, and says what would do.
func (c *Column) Want(what string) {
	found := "nothing"
	if text := c.spell(); text != "" {
		found = fmt.Sprintf("%.80q", text)
	}
	c.Check(fmt.Errorf("found %s, want %s", found, what))
}

func (c *Column) isNull() bool { return len(c.null) > 0 && c.null[c.r.i] }

// Empty reports whether the cell holds no value, which R and databases write as
// NA or NULL. Those are fine names, so for text compare Text with "" instead.
func (c *Column) Empty() bool { return c == nil || c.empty() }

// Is reports whether the cell holds just this text.
func (c *Column) Is(text string) bool { return c.kind == texts && c.text[c.r.i] == text }

func (c *Column) empty() bool {
	switch c.kind {
	case texts:
		switch c.text[c.r.i] {
		case "", "NA", "N/A", "n/a", "NULL", "null", `\N`:
			return true
		}
		return false
	case lists:
		return len(c.lists[c.r.i]) == 0
	default:
		return c.isNull()
	}
}

// spell returns the cell as a text file would hold it.
func (c *Column) spell() string {
	i := c.r.i
	switch {
	case c.kind == texts:
		return c.text[i]
	case c.kind == lists:
		return strings.Join(c.lists[i], " ")
	case c.isNull():
		return ""
	case c.kind == reals:
		return strconv.FormatFloat(c.floats[i], 'f', -1, 64)
	case c.kind == instants:
		return time.UnixMilli(c.ints[i]).UTC().Format(time.RFC3339Nano)
	case c.kind == spans:
		return units.Time(c.ints[i]).String()
	}
	return strconv.FormatInt(c.ints[i], 10)
}

// Text returns the cell without the spaces around it.
func (c *Column) Text() string {
	if c == nil {
		return ""
	}
	text := c.spell()
	if !utf8.ValidString(text) {
		c.Want("text in UTF-8; save the file in that encoding")
	}
	return text
}

// Repeats reports whether the cell is known to equal the one above it. It is a
// shortcut, and may say no when it does.
func (c *Column) Repeats() bool {
	i := c.r.i
	if c.kind == integers {
		return i > 0 && len(c.null) == 0 && c.ints[i] == c.ints[i-1]
	}
	return i > 0 && c.kind == texts && c.text[i] == c.text[i-1]
}

// List returns the items of a Parquet list, or the words of any other cell.
func (c *Column) List() []string {
	switch {
	case c == nil:
		return nil
	case c.kind == lists:
		return c.lists[c.r.i]
	}
	return strings.Fields(c.Text())
}

// bare returns the cell's value if it is a finite number with no unit.
func (c *Column) bare() (float64, bool) {
	switch c.kind {
	case integers:
		return float64(c.ints[c.r.i]), !c.isNull()
	case reals:
		n := c.floats[c.r.i]
		return n, !c.isNull() && !math.IsInf(n, 0)
	case texts:
		return c.parseNumber(c.text[c.r.i])
	default:
		return 0, false
	}
}

// Number returns a finite number.
func (c *Column) Number() float64 {
	n, ok := c.bare()
	if !ok {
		c.Want("a number")
		return 0
	}
	return n
}

// Between returns a number from least to most.
func (c *Column) Between(least, most float64) float64 {
	n, ok := c.bare()
	if !ok || n < least || n > most {
		c.Want(fmt.Sprintf("a number from %.15g to %.15g", least, most))
		return 0
	}
	return n
}

// Share returns a number from 0 to 1, which may be written as a percentage.
func (c *Column) Share() float64 {
	n, ok := c.bare()
	if !ok {
		if percent, is := strings.CutSuffix(c.spell(), "%"); is {
			n, ok = c.parseNumber(strings.TrimSpace(percent))
			n /= 100
		}
	}
	if !ok || n < 0 || n > 1 {
		c.Want("a share from 0 to 1, or a percentage such as 60%")
		return 0
	}
	return n
}

// Whole returns a whole number from least to most.
func (c *Column) Whole(least, most int64) int64 {
	f, ok := c.bare()
	n := int64(f)
	if math.Abs(f) >= 1<<53 { // A float64 has lost digits.
		var err error
		n, err = strconv.ParseInt(c.spell(), 10, 64)
		ok = err == nil
	}
	if !ok || f != math.Trunc(f) || n < least || n > most {
		want := fmt.Sprintf("a whole number from %d to %d", least, most)
		if text := c.spell(); commaGroups.MatchString(text) || pointGroups.MatchString(text) {
			want += ", with no mark between thousands"
		}
		c.Want(want)
		return 0
	}
	return n
}

// Bool returns true or false, which may be written as yes and no, or 1 and 0.
func (c *Column) Bool() bool {
	switch strings.ToLower(c.spell()) {
	case "true", "t", "yes", "y", "1", "1.0":
		return true
	case "false", "f", "no", "n", "0", "0.0":
	default:
		c.Want("true or false")
	}
	return false
}

// quantity returns a cell that has its own unit, spelled with a decimal point.
func (c *Column) quantity() string { return c.withPoint(c.spell()) }

// Duration returns a span of zero or more.
func (c *Column) Duration() units.Time {
	var span units.Time
	var err error
	if c.kind == integers && c.scale == 1 && !c.isNull() {
		if span = units.Time(c.ints[c.r.i]); span >= 0 && span <= units.MaxTime {
			return span
		}
	}
	if n, ok := c.bare(); ok {
		span, err = units.Span(n * cmp.Or(c.scale, 1e3))
	} else if c.kind == spans && !c.isNull() {
		span, err = units.Span(float64(c.ints[c.r.i]))
	} else {
		span, err = units.ParseDuration(c.quantity())
	}
	c.Check(err)
	return span
}

// Moment returns a date and time, or an offset. A time with no zone is in that of Options.Dates.
func (c *Column) Moment() Moment {
	var m Moment
	var err error
	if n, ok := c.bare(); ok && c.compact.stated {
		m, err = c.compactDate()
	} else if ok {
		m, err = offset(n * cmp.Or(c.scale, 1e3))
		err = c.noteCompact(err)
		c.noteBareTime(n)
	} else if c.kind == instants && !c.isNull() {
		m, err = c.instant(time.UnixMilli(c.ints[c.r.i]).UTC(), !c.local)
	} else if c.kind == spans && !c.isNull() {
		m, err = offset(float64(c.ints[c.r.i]))
	} else if m, err = c.date(); errors.Is(err, errNoDate) {
		m, err = ParseMoment(c.quantity(), time.UTC)
	}
	c.Check(err)
	return m
}

// Memory returns an amount in MiB, unrounded.
func (c *Column) Memory() float64 {
	n, ok := c.bare()
	switch {
	case !ok:
		n, err := units.ParseMemory(c.quantity())
		c.Check(err)
		return n
	case n < 0 || n*c.scale > float64(units.MaxMemory):
		c.Want("an amount of memory from 0 to 1EiB")
		return 0
	case n != 0 && c.scale == 0:
		c.Want(fmt.Sprintf("a unit: write %[1]sMiB or %[1]sGiB, or name the column %[2]s_mib or %[2]s_gib", c.spell(), c.name))
	}
	return n * c.scale
}

// Watts returns a power.
func (c *Column) Watts() units.Watts {
	if _, ok := c.bare(); ok {
		return units.Watts(c.Scaled(float64(units.MaxWatts)))
	}
	w, err := units.ParseWatts(c.quantity())
	c.Check(err)
	return w
}

// Scaled returns a bare number times its unit, from 0 to most.
func (c *Column) Scaled(most float64) float64 { return c.ScaledBetween(0, most) }

// ScaledBetween is Scaled for a number that may be negative.
func (c *Column) ScaledBetween(least, most float64) float64 {
	scale := cmp.Or(c.scale, 1)
	return c.Between(least/scale, most/scale) * scale
}

// MHz returns a clock rate.
func (c *Column) MHz() units.MHz {
	if c.kind == reals && c.scale == 0 && len(c.null) == 0 { // as for millions of fragments
		if rate := units.MHz(c.floats[c.r.i]); rate >= 0 && rate <= units.MaxMHz {
			return rate
		}
	}
	n, ok := c.bare()
	if !ok {
		rate, err := units.ParseMHz(c.quantity())
		c.Check(err)
		return rate
	}
	if c.scale != 0 {
		n *= c.scale
	}
	if n < 0 || n > float64(units.MaxMHz) {
		c.Want(fmt.Sprintf("a rate from 0 to %gMHz", units.MaxMHz))
		return 0
	}
	return units.MHz(n)
}
