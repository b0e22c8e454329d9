package output_test

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/simctl/simctl/output"
)

func openShard(t *testing.T, dir string, index, count int) *output.Folder {
	t.Helper()
	folder, err := output.OpenShard(dir, "study", index, count)
	check(t, err)
	t.Cleanup(func() { check(t, folder.Close()) })
	return folder
}

func parquetFiles(t *testing.T, dir string) map[string]string {
	files := contents(t, dir)
	maps.DeleteFunc(files, func(path, _ string) bool { return !strings.HasSuffix(path, ".parquet") })
	return files
}

func TestShardsThatStartTogetherGiveWhatOneCommandDoes(t *testing.T) {
	const shards = 4
	run, runs := fullRun(t), strings.Fields("ra rb rc rd re rf rg")
	want := t.TempDir()
	check(t, work(run, want, runs, 0, 0))
	for round := range 10 {
		dir := filepath.Join(t.TempDir(), "results", "study")
		if round%2 == 1 { // There are runs to set aside, and others to bring back.
			check(t, work(run, dir, []string{"ra", "rb"}, 0, 0))
			check(t, work(run, dir, []string{"rx", "ry"}, 0, 0))
		}
		var all sync.WaitGroup
		errs := make([]error, shards)
		for i := range shards {
			all.Go(func() { errs[i] = work(run, dir, runs, i, shards) })
		}
		all.Wait()
		check(t, errors.Join(errs...))
		_, _, err := output.ReadSummary(dir)
		wantError(t, err, "no summary yet", "without --shard")

		check(t, work(fixture{}, dir, runs, 0, 0)) // It could not write a run.
		check(t, os.RemoveAll(filepath.Join(dir, "_superseded")))
		if !maps.Equal(parquetFiles(t, dir), parquetFiles(t, want)) {
			t.Fatalf("round %d: the shards' results differ", round)
		}
	}
}

func TestCommandsThatClashWithAShardAreRefused(t *testing.T) {
	dir, run := t.TempDir(), fullRun(t)
	first := openShard(t, dir, 0, 2)
	check(t, first.Keep([]string{"r1", "r2", "r3"}))
	run.commit(t, first, "r1", "tasks")
	w, err := first.Begin("r3", run.cfg, []string{"tasks"})
	check(t, err)

	wantError(t, work(run, dir, nil, 0, 0), dir, "another simctl")
	wantError(t, work(run, dir, nil, 0, 2), dir, "shard 0/2")
	wantError(t, work(run, dir, nil, 1, 3), dir, "shard 0/2")
	wantError(t, work(run, dir, []string{"r2", "r3"}, 1, 2), dir, "another version")
	wantError(t, work(run, dir, []string{"r2", "r1", "r3"}, 1, 2), dir, "another version")
	wantError(t, work(run, dir, nil, 2, 2), "no shard 2 of 2")
	_, err = output.OpenShard(dir, "other", 1, 2)
	wantError(t, err, `experiment "study"`)
	wantError(t, first.WriteSummary(nil, nil), "a shard writes no summary")

	check(t, w.Commit(&output.Record{Executable: executable}))
	if !done(first, "r1") || !done(first, "r3") {
		t.Error("the first shard lost a run")
	}
	check(t, first.Close())
	check(t, work(run, dir, []string{"r2", "r3"}, 1, 3))

	open(t, dir)
	wantError(t, work(run, dir, nil, 0, 2), dir, "another simctl")
}

func TestWhatAKilledShardLeftIsCleared(t *testing.T) {
	dir := study(t)
	put(t, dir, "_tmp/shard-1-of-9.lock", "")
	put(t, dir, "_tmp/shard-1-of-9/plan", "another")
	put(t, dir, "_tmp/shard-1-of-9/tasks-r5.parquet.part", "PAR1")
	before := parquetFiles(t, dir)
	check(t, work(fixture{}, dir, []string{"r0", "r1"}, 0, 2))
	if left := contents(t, filepath.Join(dir, "_tmp")); !maps.Equal(left, map[string]string{"gate": ""}) {
		t.Errorf("_tmp holds %q", left)
	}
	if !maps.Equal(parquetFiles(t, dir), before) {
		t.Error("a shard with nothing to do changed the results")
	}
}
