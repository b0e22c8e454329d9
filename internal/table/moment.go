package table

import (
	"errors"
	"fmt"
	"math"
	"regexp"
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

// ParseMoment reads a number of seconds, a duration, or a date and time. A time
// that names no zone is in the one given, or in UTC if that is nil.
func ParseMoment(text string, zone *time.Location) (Moment, error) {
	text = strings.TrimSpace(text)
	if zone == nil {
		zone = time.UTC
	}
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		return offset(seconds * 1e3)
	}
	if m, err := parseDate(text, zone); !errors.Is(err, errNoDate) {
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

// errNoDate means that a text does not have the shape of a date.
var errNoDate = errors.New("not a date")

var (
	// dateTime has the date, hour, minute, second, half of the day and zone.
	dateTime = regexp.MustCompile(`(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?` +
		`(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d{8}|\d\d?[- ][a-z]{3,9}[- ]\d{4}|[a-z]{3,9} \d\d?,? \d{4})` +
		`(?:(?:T|,? +)(\d\d?):?(\d\d)(?::?(\d\d(?:[.,]\d+)?))?[ \x{202f}]?([ap]m)?` +
		` ?(?:(Z|UTC|GMT)?([+-]\d\d(?::?\d\d)?)?)(?: UTC)?)?$`)
	yearLast    = regexp.MustCompile(`^(\d\d?)([-/.])(\d\d?)[-/.](\d{4})$`)
	punctuation = strings.NewReplacer("/", "-", ".", "-", " ", "-", ",", "")
	dayLayouts  = []string{"2006-1-2", "20060102", "2-Jan-2006", "2-January-2006", "Jan-2-2006", "January-2-2006"}
)

func parseDate(text string, zone *time.Location) (Moment, error) {
	if t, ok := parseISO(text, zone); ok {
		return calendar(t)
	}
	return parseAnyDate(text, zone)
}

// parseISO is the shortcut for the spellings that programs write.
func parseISO(text string, zone *time.Location) (time.Time, bool) {
	const seconds = len(time.DateTime)
	if len(text) < seconds || text[4] != '-' {
		return time.Time{}, false
	}
	if strings.ContainsAny(text[seconds:], "Z+-") {
		zone = time.UTC // The text has its own.
	} else {
		text += "Z"
	}
	if text[10] == ' ' {
		text = text[:10] + "T" + text[11:]
	}
	t, err := time.Parse(time.RFC3339, text)
	return t, err == nil && zone == time.UTC
}

func parseAnyDate(text string, zone *time.Location) (Moment, error) {
	parts := dateTime.FindStringSubmatch(text)
	if parts == nil {
		return Moment{}, errNoDate
	}
	day, err := parseDay(parts[1])
	if err != nil {
		return Moment{}, err
	}
	hour, minute, half := atoi(parts[2]), atoi(parts[3]), strings.ToLower(parts[5])
	second, _ := strconv.ParseFloat(strings.Replace(parts[4], ",", ".", 1), 64) // 0 if absent
	if hour > 23 || minute > 59 || second >= 60 || half != "" && hour > 12 {
		return Moment{}, fmt.Errorf("found %q, which is no time of day", text)
	}
	switch half {
	case "am":
		hour %= 12
	case "pm":
		hour = hour%12 + 12
	}
	if shift := strings.Replace(parts[7], ":", "", 1); shift != "" {
		zone = time.FixedZone("", atoi(shift[:3])*3600+atoi(shift[:1]+shift[3:])*60)
	} else if parts[6] != "" || strings.HasSuffix(text, " UTC") {
		zone = time.UTC
	}
	t := time.Date(day.Year(), day.Month(), day.Day(), hour, minute, 0, 0, zone)
	return calendar(t.Add(time.Duration(math.Round(second * 1e9))))
}

func parseDay(text string) (time.Time, error) {
	date := punctuation.Replace(text)
	if parts := yearLast.FindStringSubmatch(text); parts != nil {
		day, month, year := atoi(parts[1]), atoi(parts[3]), parts[4]
		switch {
		case parts[2] == ".": // Where dates have dots, the day comes first.
		case month > 12:
			day, month = month, day
		case day <= 12 && day != month:
			return time.Time{}, fmt.Errorf("%q is ambiguous: the day or the month may come first; write %s-%02d-%02d or %[2]s-%02[4]d-%02[3]d",
				text, year, month, day)
		}
		date = fmt.Sprintf("%s-%d-%d", year, month, day)
	}
	for _, layout := range dayLayouts {
		if t, err := time.Parse(layout, date); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("found %q, want a day of the calendar such as 2024-03-01", text)
}

// atoi reads digits that a pattern has matched, or 0 for none.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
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

// Calendar reports whether the moments are dates.
func (t *Timeline) Calendar() bool { return t.calendar }
