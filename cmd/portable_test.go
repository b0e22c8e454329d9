//go:build unix

package cmd_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/simctl/simctl/internal/parquetout/parquettest"
)

// In these texts, @ stands for the folder above the study. Its inputs give warnings, which name them.
var publishedStudy = map[string]string{
	"my study/e.yaml":        "topology: in/hosts.yaml\nworkload: in/a.csv\n",
	"my study/in/hosts.yaml": "clusters: {carbon: {path: carbon.csv}, hosts: {name: h, count: 1, cores: 4, memory: 8GiB}}\n",
	"my study/in/none.yaml":  "clusters: {hosts: {name: h, count: many, cores: 4, memory: 8GiB}}\n",
	"my study/in/carbon.csv": "timestamp,carbon_intensity\n2024-01-01T00:00:00Z,100\n2024-01-01T00:00:01Z,200\n",
	"my study/in/a.csv":      "id,submit,duration,cores,recorded_wait,gpu_num\nx,2024-01-01T00:00:00Z,100,4,0,1\ny,2024-01-01T00:00:00Z,50,4,100,1\n",
	"my study/in/b.csv":      "id,submit,duration,cores,gpu_num\nx,2024-01-01T00:00:00Z,70,4,1\n",
	"my study/swept.yaml":    "topology: '@/my study/in/hosts.yaml'\nsweep: {workload: ['@/data/c.csv']}\n",
	"data/c.csv":             "id,submit,duration,cores,gpu_num\nx,2024-01-01T00:00:00Z,30,4,1\n",
}

func TestResultsHoldNoAbsolutePathAndMoveWithTheirStudy(t *testing.T) {
	const size = " --vary topology.clusters.hosts.count=2..3 --target wait_max_s<=1s"
	for name, c := range map[string]struct {
		commands []string // given in @, with _ for the space in a path
		fixed    bool     // the experiment file itself has an absolute path into the study
	}{
		"relative":        {commands: []string{"run my_study/e.yaml --out my_study/out --set workload=my_study/in/b.csv"}},
		"absolute":        {commands: []string{"run @/my_study/e.yaml --out @/my_study/out --set topology=@/my_study/in/hosts.yaml"}},
		"a trace outside": {commands: []string{"run my_study/e.yaml --out my_study/out --set workload={path:_'@/data/c.csv'}"}},
		"overridden":      {commands: []string{"run my_study/e.yaml --out my_study/out --set workload=@/my_study/in/a.csv --set workload=data/c.csv"}},
		"swept by a flag": {commands: []string{"run my_study/e.yaml --out my_study/out --set sweep.workload=[@/my_study/in/b.csv,@/data/c.csv]"}},
		"swept in a file": {commands: []string{"run my_study/swept.yaml --out my_study/out"}, fixed: true},
		"size":            {commands: []string{"size @/my_study/e.yaml --out @/my_study/out" + size}},
		"size alone":      {commands: []string{"size @/my_study/e.yaml --out @/my_study/out --set topology=@/my_study/in/none.yaml" + size}},
		"shards": {commands: []string{
			"run @/my_study/e.yaml --out @/my_study/out --set seeds=2 --shard 0/2", "run @/my_study/e.yaml --out @/my_study/out --set seeds=2",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			top := t.TempDir()
			for path, text := range publishedStudy {
				mustSucceed(t, os.MkdirAll(filepath.Dir(filepath.Join(top, path)), 0o777))
				writeFile(t, filepath.Join(top, path), strings.ReplaceAll(text, "@", top))
			}
			simctl := func(line string) string {
				words := strings.Fields(line)
				for i := range words {
					words[i] = strings.NewReplacer("my_study", "my study", ":_", ": ", "@", top).Replace(words[i])
				}
				command := exec.Command("simctl", words...)
				command.Dir = top
				return succeed(t, command)
			}
			for _, line := range c.commands {
				if printed := simctl(line + " -q"); !strings.Contains(printed, ".csv") {
					t.Errorf("no warning names an input:\n%s", printed)
				}
			}
			simctl("report @/my_study/out")
			wantNowhere(t, filepath.Join(top, "my study", "out"), filepath.Dir(top))

			if !c.fixed {
				run := parquettest.ReadFile(t, filepath.Join(top, "my study", "out", "summary.parquet")).Rows[0]["run"]
				mustSucceed(t, os.Mkdir(filepath.Join(top, "archive"), 0o777))
				mustSucceed(t, os.Rename(filepath.Join(top, "my study"), filepath.Join(top, "archive", "moved")))
				simctl(fmt.Sprint("explain archive/moved/out --task x --run ", run))
			}
		})
	}
}

// wantNowhere searches every file below dir for a text, and the cells of Parquet too, which are compressed.
func wantNowhere(t *testing.T, dir, text string) {
	t.Helper()
	mustSucceed(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		if filepath.Ext(path) == ".parquet" {
			content = fmt.Append(content, parquettest.ReadFile(t, path).Rows)
		}
		if before, _, found := strings.Cut(string(content), text); found {
			t.Errorf("%s has an absolute path after %q", path, before[max(0, len(before)-60):])
		}
		return err
	}))
}

func mustSucceed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
