package table

import "testing"

func TestSpellingsOfADate(t *testing.T) {
	want := Moment{Milli: (1709251200 + 12*86400 + 14*3600) * 1000, Calendar: true}
	for _, text := range []string{"2024-03-13 14:00:00", "2024-03-13T12:30:00-0130", "13.03.2024 14:00", "3/13/2024 2:00 PM", "Wed, 13 Mar 2024 14:00:00 GMT"} {
		if got, err := ParseMoment(text, nil); got != want {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"03/04/2024", "2024-02-30", "2024-03-13 25:00", "2024-03-13 14:00 CET", "NaN"} {
		if got, err := ParseMoment(text, nil); err == nil {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
