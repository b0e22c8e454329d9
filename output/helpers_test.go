package output_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/simctl/simctl/output"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open opens a folder of the experiment "study", until it is closed or the test ends.
func open(t testing.TB, dir string) *output.Folder {
	t.Helper()
	folder, err := output.Open(dir, "study")
	check(t, err)
	t.Cleanup(func() { check(t, folder.Close()) })
	return folder
}

// contents returns the bytes of every file below dir, by its path with slashes.
func contents(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(data)
		return err
	}))
	return files
}

func put(t testing.TB, dir, path, text string) {
	t.Helper()
	path = filepath.Join(dir, path)
	check(t, os.MkdirAll(filepath.Dir(path), 0o777))
	check(t, os.WriteFile(path, []byte(text), 0o666))
}

func rowsOf(records ...*output.Record) []output.Row {
	var rows []output.Row
	for _, r := range records {
		rows = append(rows, output.Row{Run: r.Run, Seed: r.Seed, Record: r})
	}
	return rows
}
