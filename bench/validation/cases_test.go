package main

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/simctl/simctl/internal/testenv"
)

// shortened cuts each case against theory to about a tenth, which makes its intervals three times as wide.
var shortened = map[string][]string{
	"mm1":          {"workload.generate.tasks=10000"},
	"mmc":          {"workload.generate.tasks=15000"},
	"mg1":          {"workload.generate.tasks=15000"},
	"erlang-b":     {"workload.generate.tasks=2000"},
	"priority":     {"workload.generate.tasks=8000"},
	"sharing":      {"workload.generate.tasks=4000"},
	"setup":        {"workload.generate.tasks=10000"},
	"little":       {"workload.generate.tasks=1000"},
	"availability": {"topology.clusters.hosts.count=500"},
	"checkpoints":  {"topology.clusters.hosts.count=100", "workload.generate.tasks=100"},
}

func TestShortCasesAgreeWithTheory(t *testing.T) {
	t.Chdir(testenv.Root("."))
	for _, c := range cases {
		if c.inputs != nil {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			checks, err := c.simulate(t.Context(), shortened[c.name]...)
			if err != nil || len(checks) == 0 {
				t.Fatalf("got %d checks and the error %v", len(checks), err)
			}
			for _, one := range checks {
				if verdict := one.judge(3 * widestMargin); verdict != holds {
					expected, simulated := one.cells()
					t.Errorf("%s, %s: %s; got %s, want %s", one.setting, one.figure, verdict, simulated, expected)
				}
			}
		})
	}
}

func TestReplaysAgreeWithOtherSimulatorsAndTheManual(t *testing.T) {
	data, page := testenv.Shared(t, "data"), manual(t)
	t.Chdir(testenv.Root("."))
	var out strings.Builder
	if err := command(t.Context(), []string{"-data", data, "surf", "kth"}, &out); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	for line := range strings.Lines(out.String()) {
		if strings.HasPrefix(line, "|") && !strings.Contains(page, line) {
			t.Errorf("docs/validation.md lacks the row\n%s", line)
		}
	}
}

func TestConfidenceAllowsForEveryInterval(t *testing.T) {
	var count int
	for _, c := range cases {
		if c.inputs == nil {
			count += len(c.checks(new(results)))
		}
	}
	if count > mostIntervals {
		t.Errorf("there are %d intervals; raise mostIntervals", count)
	}
}

func TestFaultsApplyAndCoverEveryCase(t *testing.T) {
	t.Chdir(testenv.Root("."))
	for _, f := range faults {
		if _, _, err := f.source(); err != nil {
			t.Errorf("%s: %v", f.what, err)
		}
		if _, err := choose(f.cases); err != nil || len(f.cases) == 0 {
			t.Errorf("%s: it names the cases %q: %v", f.what, f.cases, err)
		}
	}
	for _, c := range cases {
		if !slices.ContainsFunc(faults, func(f fault) bool { return slices.Contains(f.cases, c.name) }) {
			t.Errorf("no fault shows that %s can fail", c.name)
		}
	}
}

func TestCommandFails(t *testing.T) {
	empty := t.TempDir()
	t.Chdir(testenv.Root("."))
	for _, c := range []struct {
		args    []string
		want    string
		finding bool
	}{
		{[]string{"-seeds", "1", "little"}, "2 of 2 checks failed", true},
		{[]string{"-seeds", "1", "-break", "little"}, "2 of 2 checks failed", true},
		{[]string{"litle"}, "little", false},
		{[]string{"kth"}, "without -data", false},
		{[]string{"-data", empty}, "copy it there from github.com/atlarge-research/opendc", false},
	} {
		err := command(t.Context(), c.args, new(strings.Builder))
		if err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, errFailed) != c.finding {
			t.Errorf("%q: got the error %v, want one with %q", c.args, err, c.want)
		}
	}
}

func manual(t *testing.T) string {
	t.Helper()
	page, err := os.ReadFile(testenv.Root("docs/validation.md"))
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}
