package units

import (
	"fmt"
	"strings"
)

// Rate is a number of events a second.
type Rate float64

// ParseRate reads "120/h", "3/10m", or a bare number of events a second.
func ParseRate(text string) (Rate, error) {
	count, per, divided := strings.Cut(text, "/")
	n, err := ParseNumber(count)
	span := Second
	if divided && err == nil {
		if span, err = ParseDuration(per); err != nil {
			span, err = ParseDuration("1" + per)
		}
	}
	if err != nil || n < 0 || n > 1e12 || span <= 0 {
		return 0, fmt.Errorf("found %q, want a rate such as 120/h or 0.5/s", text)
	}
	return Rate(n / span.Seconds()), nil
}
