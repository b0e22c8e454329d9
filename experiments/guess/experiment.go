package guess

import (
	_ "embed" // for the template
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/simctl/simctl/internal/label"
)

//go:embed experiment.yaml.tmpl
var layout string

// Experiment returns the text of a commented experiment that replays the trace at path on
// the plan's hosts. Settings are the workload's others, made of texts, lists and maps.
func (p *Plan) Experiment(path string, settings map[string]any) (string, error) {
	partitioned := slices.ContainsFunc(p.groups, func(g group) bool { return g.Labels[label.Partition] != nil })
	_, capacity := p.Size()
	stem, _, _ := strings.Cut(filepath.Base(path), ".")
	page, err := template.New("").Funcs(template.FuncMap{"yaml": Flow, "note": note}).Parse(layout)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = page.Execute(&text, map[string]any{
		"Name": plainName(stem, "replay"), "Path": filepath.ToSlash(path), "Settings": settings,
		"Groups": p.groups, "Backfill": p.batch || partitioned, "Partitioned": partitioned, "Tenant": p.tenant, "GPUs": capacity.GPUs > 0,
	})
	return text.String(), err
}

// Power spells a power model in the range of recent servers of this size.
func (g group) Power() string {
	cores := g.Cores.Float()
	return fmt.Sprintf("{model: linear, idle: %.0fW, max: %.0fW}", 20+3*cores, 40+10*cores)
}

// WhyMemory says what the group's memory rests on.
func (g group) WhyMemory() string {
	if g.memoryUnknown {
		return "made up, since these tasks ask for none"
	}
	return "a usual size that takes the largest request"
}

// note spells a setting with a comment beside it.
func note(key string, value any, comment string) string {
	return fmt.Sprintf("%-22s # %s", fmt.Sprintf("%s: %v", key, value), comment)
}

var plainScalar = regexp.MustCompile(`^[\w./][\w./-]*$`)

// Flow spells a value as YAML on one line, so that it is also safe within a comment.
func Flow(value any) string {
	var items []string
	switch value := value.(type) {
	case string:
		if plainScalar.MatchString(value) && !strings.EqualFold(value, "null") {
			return value
		}
		return strconv.Quote(value) // YAML has all of Go's escapes.
	case []any:
		for _, item := range value {
			items = append(items, Flow(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			items = append(items, Flow(key)+": "+Flow(value[key]))
		}
		return "{" + strings.Join(items, ", ") + "}"
	case label.Set:
		labels := map[string]any{}
		for name, values := range value {
			list := make([]any, len(values))
			for i := range values {
				list[i] = values[i]
			}
			labels[name] = list
			if len(list) == 1 {
				labels[name] = list[0]
			}
		}
		return Flow(labels)
	}
	return "null"
}
