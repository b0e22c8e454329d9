// Package label matches tasks' selectors against hosts' labels.
package label

import (
	"fmt"
	"slices"
	"strings"
)

// Set maps each of a host's labels to the values that the host has for it.
type Set map[string][]string

// Partition is the label that stands for a Slurm partition.
const Partition = "partition"

// A Selector names labels, and for each the values of which a host must have
// one. It is immutable. The nil *Selector matches every host.
type Selector struct {
	text  string
	terms []term
}

type term struct {
	label  string
	values []string
}

// ParseSelector reads "disk=ssd model=A100|V100". Blank text gives nil.
// Readers should share one Selector among the tasks that spell it alike.
func ParseSelector(text string) (*Selector, error) {
	fields := strings.Fields(text)
	if len(fields) == 0 {
		return nil, nil
	}
	s := &Selector{text: strings.Join(fields, " ")}
	for _, field := range fields {
		name, list, _ := strings.Cut(field, "=")
		values := strings.Split(list, "|")
		if name == "" || slices.Contains(values, "") || strings.Contains(list, "=") {
			return nil, fmt.Errorf("found %q, want a selector such as disk=ssd model=A100|V100", text)
		}
		s.terms = append(s.terms, term{name, values})
	}
	return s, nil
}

// Matches reports whether a host with these labels may run the task.
func (s *Selector) Matches(labels Set) bool {
	if s == nil {
		return true
	}
	for _, t := range s.terms {
		has := labels[t.label]
		if !slices.ContainsFunc(t.values, func(v string) bool { return slices.Contains(has, v) }) {
			return false
		}
	}
	return true
}

// Values returns the values that s allows for a label, or nil if it allows any.
func (s *Selector) Values(label string) []string {
	if s != nil {
		for _, t := range s.terms {
			if t.label == label {
				return t.values
			}
		}
	}
	return nil
}

// Choice returns Values as the selector spells them, such as "short|long", or "" if it allows any.
func (s *Selector) Choice(label string) string { return strings.Join(s.Values(label), "|") }

// String returns the selector as ParseSelector reads it.
func (s *Selector) String() string {
	if s == nil {
		return ""
	}
	return s.text
}
