package config

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/simctl/simctl/experiments/internal/spec"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/table"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/sim/failure/failurefile"
	"github.com/simctl/simctl/topology/signalfile"
	"github.com/simctl/simctl/trace"
	"github.com/simctl/simctl/trace/tracefile"
)

// A Library reads each of an experiment's files once, however many settings and runs
// name it. It is safe for concurrent use.
type Library struct {
	traces   memo[*tracefile.Loaded]
	signals  memo[*signalfile.File]
	failures memo[*failurefile.File]
	digests  memo[string]
	parts    memo[[]string]
	// A sweep may generate or shape a trace for each run, so these are not all kept.
	workloads recent[tracefile.Loaded]
}

// Workload returns the tasks that a run replays, and warnings about them.
func (l *Library) Workload(w *spec.Workload, seed int64, capacity units.Resources) (*trace.Trace, []string, error) {
	loaded, err := l.workloads.get(w.Key(seed, capacity), func() (loaded tracefile.Loaded, err error) {
		loaded.Trace, loaded.Warnings, err = w.Load(seed, capacity, l)
		return loaded, err
	})
	return loaded.Trace, loaded.Warnings, err
}

// Parts lists the files that a workload is read from.
func (l *Library) Parts(w *spec.Workload) ([]string, error) {
	if w.Path.Name == "" {
		return nil, nil
	}
	key := traceKey(w.Path.Name, w.Options())
	return l.parts.get(key, func(string) ([]string, error) { return tracefile.Files(w.Path.Name, w.Options()) })
}

func traceKey(path string, options tracefile.Options) string {
	return fmt.Sprintf("%q %#v", path, options)
}

// Trace returns a trace as its file has it.
func (l *Library) Trace(path string, options tracefile.Options) (*tracefile.Loaded, error) {
	key := traceKey(path, options)
	return l.traces.get(key, func(string) (*tracefile.Loaded, error) { return tracefile.Read(path, options) })
}

// Signal returns the trace of one of a grid's signals.
func (l *Library) Signal(s signalfile.Signal, path string, options table.Options) (*signalfile.File, error) {
	return l.signals.get(s.Noun+tableKey(path, options), func(string) (*signalfile.File, error) { return s.Read(path, options) })
}

// Failures returns a failure trace or a log of outages.
func (l *Library) Failures(path string, options table.Options) (*failurefile.File, error) {
	return l.failures.get(tableKey(path, options), func(string) (*failurefile.File, error) { return failurefile.Read(path, options) })
}

func tableKey(path string, o table.Options) string {
	return fmt.Sprintf("%q %q %q %q %t %v %v", path, o.Columns, o.Header, o.Units, o.Dates.Zone == nil, []any{o.Dates.Zone, o.Dates.Order}, []any{o.Assumed.Zone, o.Assumed.Order})
}

// Digest identifies a file, or a table that is a folder of parts, by its contents.
func (l *Library) Digest(path string) (string, error) {
	digest, err := l.digests.get(path, digestFile)
	return digest, input.Place{File: path}.Wrap(err)
}

// digestFolder covers what decides a table's rows: its parts, their order and their partitions.
func digestFolder(path string) (string, error) {
	folder, err := table.ListFolder(path)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	for _, part := range folder.Parts {
		digest, err := digestFile(part.Path)
		if err != nil {
			return "", err
		}
		_, _ = fmt.Fprintf(hash, "%q %s\n", part.Partition, digest) // A hash takes everything.
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil)), nil
}

func digestFile(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return digestFolder(path)
	}
	file, _, err := input.Open(path, "a file")
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }() // It was only read.
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil)), nil
}

// A memo computes the value for each key once. Those who ask meanwhile wait for it.
type memo[V any] struct{ values sync.Map }

func (m *memo[V]) get(key string, compute func(key string) (V, error)) (V, error) {
	value, _ := m.values.LoadOrStore(key, sync.OnceValues(func() (V, error) { return compute(key) }))
	return value.(func() (V, error))()
}

// recent is a memo that forgets all but the keys that were last asked for.
type recent[V any] struct {
	mutex   sync.Mutex
	entries []recentEntry[V] // the latest last
}

type recentEntry[V any] struct {
	key   string
	value func() (V, error)
}

func (r *recent[V]) get(key string, compute func() (V, error)) (V, error) {
	// Runs that share a key start one after another, so two are enough to bridge the change.
	const kept = 2
	r.mutex.Lock()
	entry := recentEntry[V]{key, sync.OnceValues(compute)}
	if i := slices.IndexFunc(r.entries, func(e recentEntry[V]) bool { return e.key == key }); i >= 0 {
		entry = r.entries[i]
		r.entries = slices.Delete(r.entries, i, i+1)
	} else if len(r.entries) == kept {
		r.entries = slices.Delete(r.entries, 0, 1)
	}
	r.entries = append(r.entries, entry)
	r.mutex.Unlock()
	return entry.value()
}
