//go:build unix

package portable_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/simctl/simctl/internal/portable"
)

func folders(t *testing.T, names ...string) string {
	t.Helper()
	top := t.TempDir()
	for _, name := range names {
		if err := os.MkdirAll(filepath.Join(top, name), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	return top
}

func TestText(t *testing.T) {
	top := folders(t, "my study/in", "data/week")
	for text, want := range map[string]string{
		"@/my study/e.yaml:3: no effect":           "e.yaml:3: no effect",
		`[@/my study/in/a.csv, "@/data/b.csv"]`:    `[in/a.csv, "../data/b.csv"]`,
		"@/data/week/: 3 rows of gres/gpu dropped": "../data/week/: 3 rows of gres/gpu dropped",
		"--model=/usr/bin/env":                     "--model=env",
		"1 / 2, /no/such/folder, https://usr/bin/": "1 / 2, /no/such/folder, https://usr/bin/",
	} {
		if got := portable.Text(strings.ReplaceAll(text, "@", top), top+"/my study"); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func TestLabelsStayApart(t *testing.T) {
	top := folders(t, "2023", "2024")
	got := portable.Labels([]string{top + "/2023/jobs.csv", top + "/2024/jobs.csv", "none"}, "/elsewhere")
	if want := []string{"2023/jobs.csv", "2024/jobs.csv", "none"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWayFromALinkedFolder(t *testing.T) {
	top := folders(t, "study/in", "scratch/deep/results")
	if err := os.Symlink(top+"/scratch/deep/results", top+"/study/results"); err != nil {
		t.Fatal(err)
	}
	if got, want := portable.Way(top+"/study/results", top+"/study/in"), "../../../study/in"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
