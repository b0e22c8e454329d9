package experiments

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/portable"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/scheduler"
)

// This file has how a results folder names its inputs without an absolute path, and how they are found again.

// besideExperiment starts a path in a source's sets, which goes on from the experiment file's folder.
const besideExperiment = "$EXPERIMENT_DIR/"

// source returns what recall needs.
func (e *Experiment) source() output.Source {
	dir := filepath.Dir(e.path)
	source := output.Source{Experiment: portable.Way(e.Out, e.path), Out: "."}
	for i, edit := range e.overrides {
		source.Sets = append(source.Sets, edit.Respell(e.sets[i], func(text string, isPath bool) string {
			if isPath || filepath.IsAbs(text) && portable.Text(text, dir) != text { // The second may be part of a command.
				return besideExperiment + portable.Way(dir, text)
			}
			return text
		}))
	}
	if len(e.sets) > 0 && slices.ContainsFunc(e.Runs, (*Run).External) { // A command in sets starts there.
		source.WorkDir = portable.Way(e.Out, ".")
	}
	return source
}

// portable returns a text with its absolute paths as seen from the experiment file.
func (e *Experiment) portable(text string) string { return portable.Text(text, filepath.Dir(e.path)) }

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// makePortable takes the absolute paths out of a record, without changing what it shares with others.
func (e *Experiment) makePortable(r *output.Record) {
	r.Inputs, r.Warnings = slices.Clone(r.Inputs), slices.Clone(r.Warnings)
	for i, in := range r.Inputs {
		r.Inputs[i].Path = e.portable(in.Path)
	}
	for i, warning := range r.Warnings {
		r.Warnings[i] = e.portable(warning)
	}
	// Files are digests there already, but the words of a command are not.
	r.Settings = jsonString.ReplaceAllFunc(r.Settings, func(quoted []byte) []byte {
		var text string
		if bytes.ContainsAny(quoted, `/\`) && json.Unmarshal(quoted, &text) == nil {
			quoted, _ = json.Marshal(e.portable(text)) // Text marshals.
		}
		return quoted
	})
}

// spellAsGiven rewords the warnings of results that the experiment has too, so that a caller sees that they are the same.
func (e *Experiment) spellAsGiven(results []Result) {
	given := map[string]string{}
	for _, warning := range e.Warnings {
		given[e.portable(warning)] = warning
	}
	for _, result := range results {
		for i := 0; result.Record != nil && i < len(result.Record.Warnings); i++ {
			if warning, ok := given[result.Record.Warnings[i]]; ok {
				result.Record.Warnings[i] = warning
			}
		}
	}
}

// recall plans the experiment that a folder came from, and returns the run of a record.
func recall(ctx context.Context, out string, record *output.Record, registry *scheduler.Registry) (*Run, error) {
	source, err := output.ReadSource(out)
	if err != nil {
		return nil, err
	}
	path := follow(out, source.Out, source.Experiment)
	if here := filepath.Base(path); !exists(path) && exists(here) { // The results may have moved alone.
		path = here
	}
	sets, err := setsBeside(path, source.Sets)
	if err != nil {
		return nil, input.Place{File: out}.Wrap(err)
	}
	loader := Loader{Registry: registry, dir: follow(out, source.Out, source.WorkDir)}
	e, err := loader.Plan(ctx, path, sets...)
	if err != nil {
		if ctx.Err() == nil {
			err = input.Place{File: out}.Errorf("run %s cannot be replayed, since its inputs have changed or gone: %w", record.Run, err)
		}
		return nil, err
	}
	if i := slices.IndexFunc(e.Runs, func(r *Run) bool { return r.ID == record.Run }); i >= 0 {
		return e.Runs[i], nil
	}
	changed := "the settings in " + e.path + ", or in a file that it names, have"
	for _, in := range record.Inputs {
		file := filepath.Join(filepath.Dir(path), in.Path)
		if filepath.IsAbs(in.Path) {
			file = follow(out, source.Out, in.Path)
		}
		if digest, err := loader.files.Digest(file); err == nil && digest != in.Digest {
			changed = file + " has"
		}
	}
	return nil, input.Place{File: out}.Errorf("%s changed since run %s, so a replay would tell another story; "+
		"undo the change, or run the experiment again", changed, record.Run)
}

// follow returns where a path is, now that the folder which was at then is at out.
func follow(out, then, path string) string {
	way, err := filepath.Rel(then, filepath.FromSlash(path))
	if err != nil {
		return path
	}
	for _, from := range []string{out, portable.Real(out)} {
		if moved := filepath.Join(from, way); exists(moved) {
			return moved
		}
	}
	if filepath.IsAbs(path) { // An older folder knows where its files were.
		return path
	}
	// What lay outside may have stayed, while the folder went to another depth. The run's id tells if it is the same.
	up, down := ".."+string(filepath.Separator), way
	for strings.HasPrefix(down, up) {
		down = down[len(up):]
	}
	for from := portable.Real(out); down != way && from != filepath.Dir(from); {
		if from = filepath.Dir(from); exists(filepath.Join(from, down)) {
			return filepath.Join(from, down)
		}
	}
	return filepath.Join(out, way)
}

// setsBeside returns a source's sets for the experiment file at path.
func setsBeside(path string, stored []string) ([]string, error) {
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	edits, err := settings.ParseEdits(stored, "")
	sets := make([]string, len(edits))
	for i, edit := range edits {
		sets[i] = edit.Respell(stored[i], func(text string, _ bool) string {
			way, ok := strings.CutPrefix(text, besideExperiment)
			if !ok {
				return text
			}
			return follow(dir, ".", way)
		})
	}
	return sets, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
