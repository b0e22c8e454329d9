package twin

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/simctl/simctl/experiments/guess"
	"github.com/simctl/simctl/internal/label"
)

// A mapping is a YAML map that keeps its order.
type mapping []setting

type setting struct {
	Key   string
	Value any
}

func (m *mapping) put(key string, value any) { *m = append(*m, setting{key, value}) }

// add puts a value unless it is the default, which must be of its type.
func (m *mapping) add(key string, value, unset any) {
	if value != unset {
		m.put(key, value)
	}
}

// nest puts a mapping unless it is empty.
func (m *mapping) nest(key string, inner mapping) {
	if len(inner) > 0 {
		m.put(key, inner)
	}
}

func (m mapping) has(key string) bool {
	return slices.ContainsFunc(m, func(s setting) bool { return s.Key == key })
}

func (m mapping) String() string {
	items := make([]string, len(m))
	for i, s := range m {
		items[i] = flow(s.Key) + ": " + flow(s.Value)
	}
	return "{" + strings.Join(items, ", ") + "}"
}

// flow spells a value as YAML on one line.
func flow(value any) string {
	switch value := value.(type) {
	case string, []any, map[string]any, label.Set, nil:
		return guess.Flow(value)
	case []string:
		items := make([]any, len(value))
		for i := range value {
			items[i] = value[i]
		}
		return guess.Flow(items)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// block spells a mapping with a line for each key. A mapping within is on that line too, if it is short.
func block(indent int, m mapping) string {
	const width = 140
	var text strings.Builder
	for _, s := range m {
		key, rest := "\n"+strings.Repeat(" ", indent)+flow(s.Key)+":", " "+flow(s.Value)
		if inner, is := s.Value.(mapping); is && len(inner) > 0 && len(key)+len(rest) > width {
			rest = block(indent+2, inner)
		}
		text.WriteString(key + rest)
	}
	return text.String()
}
