// Package parquetout streams records into a Parquet file. A table is declared as a
// list of Columns. Memory is bounded whatever the number of rows, and a file's bytes
// depend on its columns and rows alone.
package parquetout

import "io"

const (
	batchRows = 2048 // few enough to stay in the cache while each column passes over them
	backlog   = 16   // batches that may wait to be encoded before Write blocks
)

// A Writer copies records into batches, and encodes those on another goroutine.
// It is not safe for concurrent use.
type Writer[R any] struct {
	batch      []R
	full, free chan []R
	stopped    chan struct{} // closed when the encoder has stopped
	err        error         // why; read it only after that
}

// NewWriter starts a file on out, with about as its metadata. The caller must Close
// the Writer, and then out if that needs it. Errors from out are passed on as they are.
func NewWriter[R any](out io.Writer, columns []Column[R], about map[string]string) *Writer[R] {
	w := &Writer[R]{
		full:    make(chan []R, backlog),
		free:    make(chan []R, backlog+2), // also the one being filled and the one being encoded
		stopped: make(chan struct{}),
	}
	go func() {
		defer close(w.stopped)
		w.err = w.encodeAll(out, columns, about)
	}()
	return w
}

func (w *Writer[R]) encodeAll(out io.Writer, columns []Column[R], about map[string]string) error {
	e, err := newEncoder(out, columns, about)
	if err != nil {
		return err
	}
	for batch := range w.full {
		if err := e.encode(batch); err != nil {
			return err
		}
		w.free <- batch[:0]
	}
	return e.finish()
}

// Write adds a shallow copy of record as the next row. The error may be that of an
// earlier row.
func (w *Writer[R]) Write(record *R) error {
	w.batch = append(w.batch, *record)
	if len(w.batch) < batchRows {
		return nil
	}
	if err := w.send(); err != nil {
		return err
	}
	select {
	case w.batch = <-w.free:
	default:
		w.batch = make([]R, 0, batchRows)
	}
	return nil
}

func (w *Writer[R]) send() error {
	batch := w.batch
	w.batch = nil
	select {
	case w.full <- batch:
		return nil
	case <-w.stopped:
		return w.err
	}
}

// Close writes the remaining rows and the footer. Call it once, also after an error.
func (w *Writer[R]) Close() error {
	if err := w.send(); err != nil {
		return err
	}
	close(w.full)
	<-w.stopped
	return w.err
}
