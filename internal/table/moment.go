package table

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/simctl/simctl/internal/units"
)

// A Moment is a date and time, or an offset from a zero that the context gives.
type Moment struct {
	Milli    int64 // since 1970 in UTC if Calendar, and otherwise since that zero
	Calendar bool
}

// ParseMoment is Dates.Parse in a zone, or in UTC if that is nil.
func ParseMoment(text string, zone *time.Location) (Moment, error) {
	return Dates{Zone: zone}.Parse(text)
}

// Parse reads a number of seconds, a duration, or a date and time.
func (d Dates) Parse(text string) (Moment, error) {
	text = strings.TrimSpace(text)
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		return offset(seconds * 1e3)
	}
	if m, err := d.parse(text); !errors.Is(err, errNoDate) {
		return m, err
	}
	magnitude, negative := strings.CutPrefix(text, "-")
	span, err := units.ParseDuration(magnitude)
	if err != nil || strings.HasPrefix(magnitude, "-") {
		return Moment{}, fmt.Errorf("found %.80q, want seconds, a duration such as 1h30m, or a date such as 2024-03-01 14:30:00", text)
	}
	if negative {
		span = -span
	}
	return Moment{Milli: int64(span)}, nil
}

func offset(ms float64) (Moment, error) {
	if !(math.Abs(ms) <= float64(units.MaxTime)) {
		return Moment{}, fmt.Errorf("found %gs, want a time within 1000 years; is the unit right?", ms/1000)
	}
	return Moment{Milli: int64(math.Round(ms))}, nil
}

func calendar(t time.Time) (Moment, error) {
	if year := t.UTC().Year(); year < 1000 || year > 9999 {
		return Moment{}, fmt.Errorf("found a date in the year %d, want one from 1000 to 9999", year)
	}
	return Moment{Milli: t.Round(time.Millisecond).UnixMilli(), Calendar: true}, nil
}

// A Timeline holds a file's moments to one kind, since dates and offsets cannot
// be put in order. The zero value is ready to use.
type Timeline struct {
	begun, calendar bool
}

// Read returns the moment in c, which must be of the same kind as the first.
func (t *Timeline) Read(c *Column) Moment {
	m := c.Moment()
	switch {
	case !t.begun:
		t.begun, t.calendar = true, m.Calendar
	case t.calendar && !m.Calendar:
		c.Want("a date and time, like the file's first time")
	case !t.calendar && m.Calendar:
		c.Want("seconds or a duration, like the file's first time")
	}
	return m
}

// Begun reports whether any moment has been read.
func (t *Timeline) Begun() bool { return t.begun }

// Calendar reports whether the moments are dates.
func (t *Timeline) Calendar() bool { return t.calendar }
