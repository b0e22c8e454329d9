package table

import (
	"errors"
	"fmt"
	"time"
	_ "time/tzdata" // for machines that have no zone database
)

// ErrRepeated comes with a local time that the clocks showed twice. The moment
// returned beside it is the earlier one.
var ErrRepeated = errors.New("happened twice")

// LoadZone returns the zone with a name such as Europe/Amsterdam, or UTC for none.
func LoadZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || zone == time.Local { // Results must not depend on the machine.
		return nil, fmt.Errorf("found %q, want a time zone such as Europe/Amsterdam, America/New_York or UTC", name)
	}
	return zone, nil
}

// local returns the moment at which d's clocks showed what those of UTC show at wall.
func (d Dates) local(wall time.Time) (Moment, error) {
	if d.Zone == nil || d.Zone == time.UTC {
		return calendar(wall)
	}
	shiftAt := func(t time.Time) time.Duration {
		_, seconds := t.In(d.Zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	const day = 24 * time.Hour
	before, after := shiftAt(wall.Add(-day)), shiftAt(wall.Add(day))
	first, second := wall.Add(-before), wall.Add(-after)
	switch early, late := shiftAt(first) == before, shiftAt(second) == after; {
	case early && late && before != after:
		m, err := calendar(first)
		return m, errors.Join(err, fmt.Errorf("%s %w in %s, as the clocks went back; write %s or %s", wall.Format(time.DateTime),
			ErrRepeated, d.Zone, first.In(d.Zone).Format(time.RFC3339), second.In(d.Zone).Format(time.RFC3339)))
	case early:
		return calendar(first)
	case late:
		return calendar(second)
	}
	return Moment{}, fmt.Errorf("%s never happened in %s, as the clocks went forward; is the timezone right?", wall.Format(time.DateTime), d.Zone)
}
