package label

import "testing"

func TestSelectors(t *testing.T) {
	host := Set{"disk": {"ssd"}, "part": {"a", "b"}}
	for text, want := range map[string]bool{" ": true, "disk=hdd|ssd part=b": true, "disk=ssd part=c": false, "gpu=x": false} {
		if s, err := ParseSelector(text); err != nil || s.Matches(host) != want {
			t.Errorf("%q: want %t, %v", text, want, err)
		}
	}
	for _, text := range []string{"ssd", "=a", "a=b|", "a=b=c"} {
		if _, err := ParseSelector(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}
