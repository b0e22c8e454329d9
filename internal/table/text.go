package table

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/simctl/simctl/internal/input"
)

// textSource decodes CSV and its kin.
type textSource struct {
	records *csv.Reader
	header  input.Place
	// A row has the header's cells, or the first row's if it only adds or lacks
	// empty ones at the end. named counts the header's up to the last with a name.
	width, firstWidth, named int
	estimate                 int
	batches                  *pipe[textBatch]
}

type textBatch struct {
	lines []int
	cells [][]string // by column
}

func (r *Reader) openText(size int64) error {
	decoded, err := Decode(r.file)
	if err != nil {
		return err
	}
	const lookahead = 1 << 18
	text := bufio.NewReaderSize(decoded, lookahead)
	head, err := text.Peek(lookahead)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return unreadable(err)
	case len(bytes.TrimSpace(head)) == 0:
		return errors.New("is empty, want a header and rows")
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return errors.New("is a workbook or a zip archive; save the table as CSV")
	case bytes.IndexByte(head, 0) >= 0:
		return errors.New("is neither Parquet nor text in UTF-8, want a CSV, TSV or Parquet file")
	}
	h := findHeader(string(head), r.options.mappedFields())
	if r.options.Header != nil {
		if h, err = supplyHeader(string(head), r.options.Header); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(h.names, func(name string) bool { return strings.Contains(name, "\r") }) {
		return errors.New("its lines end in a lone carriage return; save it with Unix or Windows line ends")
	}
	r.names, r.header.Line, r.marks.semicolons = h.names, h.line, h.separator == ';'
	s := &textSource{header: r.header, width: len(h.names), named: filled(h.names)}
	// Later rows tend to be longer, which leaves some slack.
	s.estimate = int(float64(size) / float64(len(head)) * float64(bytes.Count(head, []byte("\n"))+1))
	if _, err := text.Discard(h.end); err != nil {
		return err
	}
	s.records, r.source = newCSV(text, h.separator), s
	return nil
}

// Decode returns the text of a file, which may be gzipped or have a byte-order mark.
func Decode(file io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(file)
	raw := io.Reader(buffered)
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" { // An error shows again on reading.
		var err error
		if raw, err = gzip.NewReader(raw); err != nil {
			return nil, fmt.Errorf("cannot read it as gzip: %w", err)
		}
	}
	return transform.NewReader(raw, unicode.BOMOverride(transform.Nop)), nil
}

func unreadable(err error) error { return fmt.Errorf("is cut short or damaged: %w", err) }

func newCSV(text io.Reader, separator rune) *csv.Reader {
	records := csv.NewReader(text)
	records.Comma, records.FieldsPerRecord, records.ReuseRecord = separator, -1, true
	records.TrimLeadingSpace = separator != '\t'
	return records
}

// filled counts cells up to the last that is not blank.
func filled(cells []string) int {
	n := len(cells)
	for n > 0 && strings.TrimSpace(cells[n-1]) == "" {
		n--
	}
	return n
}

func (s *textSource) sizeHint() int { return s.estimate }

func (s *textSource) start(r *Reader) {
	indices := make([]int, len(r.columns))
	for i, c := range r.columns {
		indices[i] = c.index
	}
	s.batches = newPipe(r, func(p *pipe[textBatch]) error {
		for b := p.blank(); b != nil; b = p.blank() {
			err := s.fill(b, indices)
			if len(b.lines) > 0 {
				p.full <- b
			}
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *textSource) fill(b *textBatch, indices []int) error {
	const rows = 2048
	for len(b.cells) < len(indices) {
		b.cells = append(b.cells, make([]string, rows))
	}
	for b.lines = b.lines[:0]; len(b.lines) < rows; {
		record, err := s.records.Read()
		if err != nil {
			return s.explain(err)
		}
		used := filled(record)
		if used == 0 {
			continue
		}
		line, _ := s.records.FieldPos(0)
		line += s.header.Line
		if s.firstWidth == 0 {
			s.firstWidth = len(record)
		}
		if n := len(record); n != s.width && (n != s.firstWidth || n < s.named || used > s.named) {
			return input.Place{File: s.header.File, Line: line}.Errorf(
				"found %d cells, want %d as in the header; a cell that holds %q needs quotes", n, s.width, s.records.Comma)
		}
		for i, index := range indices {
			b.cells[i][len(b.lines)] = strings.TrimSpace(record[index])
		}
		b.lines = append(b.lines, line)
	}
	return nil
}

func (s *textSource) explain(err error) error {
	if syntax := (*csv.ParseError)(nil); errors.As(err, &syntax) {
		return input.Place{File: s.header.File, Line: s.header.Line + syntax.StartLine}.Errorf(
			"%w; put such a cell in quotes, and double the quotes within it", syntax.Err)
	}
	if errors.Is(err, io.EOF) {
		return err
	}
	return unreadable(err)
}

func (s *textSource) next(r *Reader) (int, []int, error) {
	b, err := s.batches.receive()
	if b == nil {
		return 0, nil, err
	}
	for i, c := range r.columns {
		c.text = b.cells[i]
	}
	return len(b.lines), b.lines, nil
}
