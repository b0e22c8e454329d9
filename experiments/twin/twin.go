// Package twin serves init --from DIR: it reads what a Slurm site can hand over, and writes an
// experiment that replays its jobs on its nodes and under its rules.
//
// This package is not part of the compatibility promise.
package twin

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/simctl/simctl/experiments/config"
	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/table"
	"github.com/simctl/simctl/internal/units"
)

// The files of a site's folder.
const (
	confFile         = "slurm.conf"
	jobsFile         = "jobs.txt"
	associationsFile = "associations.txt"
	qosFile          = "qos.txt"
	sharesFile       = "shares.txt"
	reservationsFile = "reservations.txt"
	eventsFile       = "events.txt"
	timezoneFile     = "timezone.txt"
)

// A Site is a Slurm cluster and its log, in an experiment's terms.
type Site struct {
	Jobs, Nodes int
	// Assumed says what stands in for each file or key that is missing.
	Assumed []string
	// Warnings has those about the log, and names each setting that bears on scheduling and is not modelled.
	Warnings []string

	dir  string
	err  error // the first fault; reading goes on with zero values
	conf conf
	log  *config.TraceFile

	nodes        []*node // in Slurm's order
	byName       map[string]*node
	queue        mapping // the queue's single settings
	partitions   mapping
	qos          mapping
	accounts     mapping
	backfill     any
	preemption   bool
	override     mapping
	reservations []mapping
	events       *mapping // the source of failures, but for its path
	unmodelled   []string // keys, each once
}

// IsSite reports whether path is a folder with a slurm.conf or a jobs.txt, as opposed to a trace.
func IsSite(path string) bool {
	return path != "" && (exists(filepath.Join(path, confFile)) || exists(filepath.Join(path, jobsFile)))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Read reads a site's folder. Each of set is workload.KEY=VALUE.
func Read(dir string, set []string) (*Site, error) {
	s := &Site{dir: dir}
	if !exists(s.path(confFile)) {
		return nil, input.Place{File: dir}.Errorf("has no %s; copy the cluster's there, or give --from %s to have hosts guessed from the log",
			confFile, format.ShellWord(s.path(jobsFile)))
	}
	if !exists(s.path(jobsFile)) {
		return nil, input.Place{File: dir}.Errorf("has no %s, the log that sacct prints; simctl capture makes one", jobsFile)
	}
	if s.readRules(); s.err != nil {
		return nil, s.err
	}
	implied := s.readTimezone()
	if s.err != nil {
		return nil, s.err
	}
	var err error
	if s.log, err = config.ReadTrace(s.path(jobsFile), slices.Concat([]string{"workload.jobs=submitted"}, implied, set)); err != nil {
		return nil, err
	}
	if s.Jobs = len(s.log.Trace.Tasks); s.Jobs == 0 {
		return nil, input.Place{File: s.path(jobsFile)}.Errorf("has no jobs to replay")
	}
	s.Warnings = slices.Concat(s.Warnings, s.log.Warnings)
	s.checkJobs()
	s.admitLongJobs()
	s.readReservations()
	s.readEvents()
	return s, s.err
}

// readRules reads the files that do not depend on the log.
func (s *Site) readRules() {
	s.include(s.path(confFile), nil)
	s.readNodes()
	s.readScheduling()
	s.readQOS()
	s.readPartitions()
	s.readSleep()
	s.readAccounts()
}

func (s *Site) path(file string) string { return filepath.Join(s.dir, file) }

// has reports whether the folder has a file with something in it, and notes what is assumed if not.
func (s *Site) has(file, assumed string) bool {
	switch {
	case !exists(s.path(file)):
		s.assume("no %s: %s", file, assumed)
	case strings.TrimSpace(strings.Join(s.lines(s.path(file)), "")) == "":
		s.assume("an empty %s: %s", file, assumed)
	default:
		return true
	}
	return false
}

func (s *Site) assume(text string, args ...any) {
	s.Assumed = append(s.Assumed, format.OneLine(fmt.Sprintf(text, args...)))
}

func (s *Site) fail(err error) { s.err = cmp.Or(s.err, err) }

func (s *Site) warn(at input.Place, text string, args ...any) {
	s.Warnings = append(s.Warnings, at.Errorf(text, args...).Error())
}

// leaveOut names a setting that bears on scheduling and is not modelled, unless it has been named.
func (s *Site) leaveOut(at input.Place, what, instead string) {
	if !slices.Contains(s.unmodelled, what) {
		s.unmodelled, at.Field = append(s.unmodelled, what), ""
		s.warn(at, "%s is not modelled: %s", what, instead)
	}
}

// lines returns those of a text file, whatever its encoding and line ends.
func (s *Site) lines(path string) (lines []string) {
	text, err := table.OpenText(path, "a text file")
	if err != nil {
		s.fail(err)
		return nil
	}
	defer text.Close()
	scanner := bufio.NewScanner(text.Lines())
	scanner.Buffer(nil, 2*units.MaxLine)
	for scanner.Scan() {
		if lines = append(lines, scanner.Text()); len(lines) > units.MaxSeriesRows {
			s.fail(input.Place{File: path}.Errorf("is past the limit of %d lines", units.MaxSeriesRows))
			return nil
		}
	}
	s.fail(input.Place{File: path}.Wrap(scanner.Err()))
	return lines
}
