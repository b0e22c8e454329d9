package output

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/output/internal/store"
)

// A Source is the command that last wrote a folder's summary. It lets a run be simulated again.
// Its paths are relative to the folder, but older folders have absolute ones.
type Source struct {
	Experiment string   `json:"experiment"`
	Sets       []string `json:"set,omitempty"`
	WorkDir    string   `json:"working_directory,omitempty"` // where Sets were given, if that matters
	// Out is the folder itself, as the other paths would name it.
	Out string `json:"out"`
}

// WriteSource records the folder's source.
func (f *Folder) WriteSource(s Source) error { return f.store.WriteJSON(store.SourceFile, s) }

// ReadSource returns what WriteSource was given. It takes no lock.
func ReadSource(dir string) (*Source, error) {
	source := new(Source)
	return source, readJSON(dir, store.SourceFile, source, func() bool { return source.Experiment != "" })
}

// ReadRecord returns the record of a run that is done. It takes no lock.
func ReadRecord(dir, runID string) (*Record, error) {
	record := new(Record)
	return record, readJSON(dir, store.RecordFile(runID), record, func() bool { return record.Run == runID })
}

// readJSON fills value from a file of the folder. sound then tells whether it was the right file.
func readJSON(dir, name string, value any, sound func() bool) error {
	file := input.Place{File: filepath.Join(dir, name)}
	text, err := store.ReadFile(file.File)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return file.Errorf("is missing; simctl run, with --out naming this results folder, writes it again")
	case err != nil:
		return file.Wrap(err)
	}
	if err = json.Unmarshal(text, value); err == nil && !sound() {
		err = errors.New("it holds something else")
	}
	if err != nil {
		return file.Errorf("is damaged (%w); simctl run, with --out naming this results folder, writes it again", err)
	}
	return nil
}
