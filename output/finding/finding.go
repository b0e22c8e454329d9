// Package finding keeps what simctl size found in its results folder, for the report to draw.
//
// This package is not part of the compatibility promise.
package finding

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/simctl/simctl/internal/atomicfile"
	"github.com/simctl/simctl/internal/input"
)

const file = "_size.json"

// A Finding is the outcome of one search.
type Finding struct {
	Key     string   `json:"key"`  // of the setting that was varied
	Runs    []string `json:"runs"` // as in the summary. If that has others, the folder has been used for something else since.
	Targets []Target `json:"targets"`
	Curves  []Curve  `json:"curves"`

	// Only the runs at the present size are meant to have a trace's recorded waits. Warnings tell if they do not.
	Present  []string `json:"present,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// A Target is a limit on a column of the summary.
type Target struct {
	Text    string  `json:"text"` // as the user wrote it
	Metric  string  `json:"metric"`
	Of      string  `json:"of,omitempty"` // such as "partition gpu"; empty for all tasks
	Unit    string  `json:"unit,omitempty"`
	Limit   float64 `json:"limit"`
	Ceiling bool    `json:"ceiling"`
}

// A Curve is the search for one combination of the experiment's other axes.
type Curve struct {
	Label  string   `json:"label,omitempty"`
	Points []Point  `json:"points"` // by rising value
	Notes  []string `json:"notes"`
}

// A Point is one value that was tried.
type Point struct {
	Label   string     `json:"label"`
	Number  float64    `json:"number"`
	Run     string     `json:"run,omitempty"` // of the worst seed
	Passes  bool       `json:"passes"`
	Figures []*float64 `json:"figures"` // for each target, under the worst seed; nil if it is null under all
}

// Write saves f in the results folder dir.
func (f *Finding) Write(dir string) error {
	return atomicfile.Write(filepath.Join(dir, file), func(w io.Writer) error { return json.NewEncoder(w).Encode(f) })
}

// Read returns the finding in the results folder dir, or nil if it has none.
func Read(dir string) (*Finding, error) {
	place := input.Place{File: filepath.Join(dir, file)}
	text, err := os.ReadFile(place.File)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, place.Wrap(err)
	}
	f := new(Finding)
	if err = json.Unmarshal(text, f); err == nil {
		err = f.check()
	}
	if err != nil {
		return nil, place.Errorf("is damaged (%w); simctl size writes it again", err)
	}
	return f, nil
}

func (f *Finding) check() error {
	for _, curve := range f.Curves {
		for _, point := range curve.Points {
			if len(point.Figures) != len(f.Targets) {
				return errors.New("a value lacks a figure for each target")
			}
		}
	}
	return nil
}
