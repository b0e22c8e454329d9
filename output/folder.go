// Package output writes runs' results as Parquet, into a folder that is safe against
// a kill or a power cut at any moment. docs/results.md describes the folder and its tables.
//
// Open the Folder and tell it which runs to Keep. For each that is not Done, Begin it,
// simulate into the RunWriter's Sink, and Commit. Then WriteSummary, and Close.
package output

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/parquetout"
	"github.com/simctl/simctl/output/internal/store"
)

// FormatVersion rises when a file or column changes its meaning or goes away.
const FormatVersion = 1

const versionKey = "simctl.format_version"

// fileMetadata is in every Parquet file.
var fileMetadata = map[string]string{versionKey: strconv.Itoa(FormatVersion)}

// A Record says what a run was and how it went. It is kept as runs/<run>.json.
type Record struct {
	FormatVersion int              `json:"format_version"` // set by Commit
	Run           string           `json:"run"`            // set by Commit
	Seed          int64            `json:"seed"`
	Settings      json.RawMessage  `json:"settings"` // resolved
	Inputs        []Input          `json:"inputs"`
	SimctlVersion string           `json:"simctl_version"` // of the simctl that did the run
	Executable    string           `json:"executable"`     // its digest
	WallSeconds   float64          `json:"wall_s"`
	Tables        []TableFile      `json:"tables"` // set by Commit
	Summary       Metrics          `json:"summary"`
	Partitions    []PartitionWaits `json:"partitions,omitempty"`     // set by Commit, if the trace has recorded waits
	WaitsToStart  bool             `json:"waits_to_start,omitempty"` // set by Commit, if the waits of Partitions end at a task's first start
	Warnings      []string         `json:"warnings,omitempty"`
}

// An Input is a file that a run read.
type Input struct {
	Path   string `json:"path"`
	Digest string `json:"digest"`
}

// A TableFile is a run's part of one table.
type TableFile struct {
	Name  string `json:"name"` // of the table
	Bytes int64  `json:"bytes"`
}

// A Folder is one experiment's results, locked against other commands. Done and
// Begin may be called concurrently, for different runs.
type Folder struct {
	store *store.Store
}

// Open returns the results folder dir of the experiment with this name, making it if
// need be. A folder that holds anything else is refused as bad input, and left untouched.
func Open(dir, name string) (*Folder, error) {
	s, err := store.Open(dir, store.Owner{Name: name, FormatVersion: FormatVersion}, Tables())
	if err != nil {
		return nil, err
	}
	return &Folder{s}, nil
}

// OpenShard is Open for shard index, from 0, of count. Shards may have a folder open at
// once if they differ in index alone, and each gives Keep the same list: all shards' runs.
func OpenShard(dir, name string, index, count int) (*Folder, error) {
	if index < 0 || index >= count {
		return nil, fmt.Errorf("there is no shard %d of %d", index, count)
	}
	s, err := store.OpenShard(dir, store.Owner{Name: name, FormatVersion: FormatVersion}, Tables(), store.Shard{Index: index, Count: count})
	if err != nil {
		return nil, err
	}
	return &Folder{s}, nil
}

// Close unlocks the folder. Commit or Abort every run first.
func (f *Folder) Close() error { return f.store.Close() }

// Keep sets aside the runs that are not named, and brings back those that are.
// Call it before Done and Begin.
func (f *Folder) Keep(runIDs []string) error { return f.store.Keep(runIDs) }

// Done returns a run's record, if the executable with this digest finished that run
// and the tables that it wrote are all there, at their full size and with a sound footer.
func (f *Folder) Done(runID, executable string) (*Record, bool) {
	text, err := os.ReadFile(f.store.Path(store.RecordFile(runID)))
	var r Record
	if err != nil || json.Unmarshal(text, &r) != nil || r.Run != runID || r.Executable != executable {
		return nil, false
	}
	for _, table := range r.Tables {
		if !isWhole(f.store.Path(store.TableFile(table.Name, runID)), table.Bytes) {
			return nil, false
		}
	}
	return &r, true
}

// isWhole reports whether a file has this size, starts as Parquet does, and has a footer that can be read.
func isWhole(path string, bytes int64) bool {
	file, size, err := input.Open(path, store.Wanted)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // It was only read.
	var magic [4]byte
	_, err = file.ReadAt(magic[:], 0)
	return err == nil && size == bytes && string(magic[:]) == "PAR1" && parquetout.ReadColumns(file) == nil
}
