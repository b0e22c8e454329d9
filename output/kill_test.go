package output_test

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/simctl/simctl/internal/parquetout/parquettest"
	"github.com/simctl/simctl/output"
)

var workTables = []string{"tasks", "hosts"}

// work uses a folder as simctl run does: as a shard, unless count is 0.
func work(run fixture, dir string, runs []string, index, count int) (err error) {
	var folder *output.Folder
	if count == 0 {
		folder, err = output.Open(dir, "study")
	} else {
		folder, err = output.OpenShard(dir, "study", index, count)
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()
	if err := folder.Keep(runs); err != nil {
		return err
	}
	var records []*output.Record
	for i := index; i < len(runs); i += max(count, 1) {
		record, done := folder.Done(runs[i], executable)
		if !done {
			if record, err = run.try(folder, runs[i], workTables); err != nil {
				return err
			}
		}
		records = append(records, record)
	}
	if count > 0 {
		return nil
	}
	return folder.WriteSummary(nil, rowsOf(records...))
}

// keepChanging works on a folder until it is killed, on ever other versions of an experiment.
func keepChanging(t *testing.T, dir string) {
	run := fullRun(t)
	fmt.Println("ready")
	for i := range 10_000 {
		runs := []string{"ra", []string{"rb", "rc"}[i%2], fmt.Sprintf("r%dx%d", os.Getpid(), i)}
		check(t, work(run, dir, runs, 0, i%3))
	}
}

func TestAKillAtAnyMomentLeavesAWholeFolder(t *testing.T) {
	const variable = "SIMCTL_TEST_FOLDER"
	if dir := os.Getenv(variable); dir != "" {
		keepChanging(t, dir)
		return
	}
	dir, moments := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	for range 40 {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), variable+"="+dir)
		out, err := child.StdoutPipe()
		check(t, err)
		check(t, child.Start())
		lines := bufio.NewScanner(out)
		lines.Scan()
		time.Sleep(time.Duration(moments.IntN(15_000)) * time.Microsecond)
		check(t, child.Process.Kill())
		for lines.Scan() {
			t.Error("the killed command said:", lines.Text())
		}
		_ = child.Wait() // It reports the kill.
		wantWhole(t, dir)
	}
	runs, want := []string{"ra", "rb", "rc"}, t.TempDir()
	check(t, work(fullRun(t), want, runs, 0, 0))
	check(t, work(fullRun(t), dir, runs, 0, 0))
	check(t, os.RemoveAll(filepath.Join(dir, "_superseded")))
	if !maps.Equal(parquetFiles(t, dir), parquetFiles(t, want)) {
		t.Error("the resumed results differ")
	}
}

// wantWhole checks that every table can be read, and has the runs of the summary if there is one.
func wantWhole(t *testing.T, dir string) {
	t.Helper()
	_, err := os.Stat(filepath.Join(dir, "summary.parquet"))
	summarized := !errors.Is(err, fs.ErrNotExist)
	var listed []string
	if summarized {
		for _, row := range parquettest.ReadFile(t, filepath.Join(dir, "summary.parquet")).Rows {
			listed = append(listed, row["run"].(string))
		}
		slices.Sort(listed)
	}
	for _, table := range workTables {
		paths, err := filepath.Glob(filepath.Join(dir, table, "*"))
		check(t, err)
		var held []string
		for _, path := range paths {
			parquettest.ReadFile(t, path)
			held = append(held, strings.TrimSuffix(filepath.Base(path), ".parquet"))
		}
		if summarized && !slices.Equal(held, listed) {
			t.Fatalf("the summary has %v, and %s has %v", listed, table, held)
		}
	}
}
