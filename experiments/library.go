package experiments

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/sim/failure/failurefile"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/topology/carbon"
	"github.com/simctl/simctl/trace/tracefile"
)

// A library reads each of an experiment's files once, however many settings and runs
// name it. It is safe for concurrent use.
type library struct {
	traces   memo[*tracefile.Loaded]
	carbon   memo[*topology.Carbon]
	failures memo[*failurefile.File]
	digests  memo[string]
}

func (l *library) Trace(path string, options tracefile.Options) (*tracefile.Loaded, error) {
	key := fmt.Sprintf("%q %#v", path, options)
	return l.traces.get(key, func(string) (*tracefile.Loaded, error) { return tracefile.Read(path, options) })
}

func (l *library) Carbon(path string) (*topology.Carbon, error) {
	return l.carbon.get(path, carbon.Read)
}

func (l *library) Failures(path string) (*failurefile.File, error) {
	return l.failures.get(path, failurefile.Read)
}

func (l *library) digest(path string) (string, error) {
	digest, err := l.digests.get(path, digestFile)
	return digest, input.Place{File: path}.Wrap(err)
}

func digestFile(path string) (string, error) {
	file, err := os.Open(path)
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

// background starts compute, and returns a function that waits for its result.
func background[V any](compute func() (V, error)) (wait func() (V, error)) {
	wait = sync.OnceValues(func() (_ V, err error) {
		defer catch(&err)
		return compute()
	})
	go func() { _, _ = wait() }() // Whoever waits gets the error.
	return wait
}
