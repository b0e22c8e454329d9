// Package compat holds each version to what earlier ones promised: their Go API, commands, settings
// and columns, and the results that they wrote. docs/compatibility.md has the promises.
//
// In testdata/compat, take no line off a list, and change nothing in plugin/ or format1/; a new format
// gets a stored folder beside the old one. The exception is an internal type that an exported name leads to,
// such as scheduler.Time: api.txt lists it under its own package, so moving it means renaming it there.
package compat

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/simctl/simctl/internal/testenv"
)

// Check fails unless this version offers just the lines of a list in testdata/compat. With
// SIMCTL_PROMISE set it adds the new ones to the list. It never takes one off.
func Check(t *testing.T, list string, offered []string) {
	t.Helper()
	path := testenv.Root("testdata/compat/" + list)
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	if gone := without(promised, offered); len(gone) > 0 {
		t.Errorf("%s promises these, which are gone or changed:\n%s", list, strings.Join(gone, "\n"))
	}
	switch fresh := without(offered, promised); {
	case len(fresh) == 0:
	case os.Getenv("SIMCTL_PROMISE") == "":
		t.Errorf("%s lacks these; to keep them for good, run SIMCTL_PROMISE=1 go test ./... -run Promise\n%s", list, strings.Join(fresh, "\n"))
	default:
		lines := slices.Sorted(slices.Values(append(promised, fresh...)))
		if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// without returns, sorted and each once, the lines that others lacks.
func without(lines, others []string) []string {
	distinct := slices.Compact(slices.Sorted(slices.Values(lines)))
	return slices.DeleteFunc(distinct, func(line string) bool { return slices.Contains(others, line) })
}
