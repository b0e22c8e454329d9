package input

import "testing"

func TestAnErrorKeepsItsFirstPlace(t *testing.T) {
	err := Place{File: "b"}.Wrap(Place{File: "a", Row: 7, Field: "cores"}.Errorf("bad"))
	if !IsError(err) || err.Error() != "a: row 7: cores: bad" || (Place{}).Wrap(nil) != nil {
		t.Error(err)
	}
}

func TestSuggest(t *testing.T) {
	for name, want := range map[string]string{"best-fti": `did you mean "BestFit"?`, "zzz": "want one of Mem, BestFit"} {
		if got := Suggest(name, []string{"Mem", "BestFit"}); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
