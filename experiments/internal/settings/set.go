package settings

import (
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/simctl/simctl/internal/input"
)

// setFlag stands in for the file of a value that the command line gave.
const setFlag = "--set"

// Set returns root in the long form of the settings T, with KEY=VALUE assignments applied.
func Set[T any](root *Node, assignments []string) (*Node, error) {
	edits, err := ParseEdits(assignments, "")
	if err != nil {
		return nil, err
	}
	if root, err = Expand[T](root); err != nil {
		return nil, err
	}
	return Apply[T](root, edits)
}

// ParseEdits reads KEY=VALUE assignments. A value that starts with a bracket, a brace or a
// quote is YAML; any other is taken as it stands. Paths are relative to dir.
func ParseEdits(assignments []string, dir string) ([]Edit, error) {
	edits := make([]Edit, len(assignments))
	for i, assignment := range assignments {
		key, text, _ := strings.Cut(assignment, "=")
		key, text = strings.TrimSpace(key), strings.TrimSpace(text)
		if key == "" || text == "" {
			return nil, input.Place{File: setFlag}.Errorf("found %q, want KEY=VALUE, such as scheduler.placement=BestFit", assignment)
		}
		place := input.Place{File: setFlag, Field: key}
		value := &Node{Kind: Scalar, Text: text}
		switch {
		case text == "null":
			value = new(Node)
		case strings.ContainsAny(text[:1], `[{"'`):
			var err error
			if value, err = Parse([]byte(text), setFlag+" "+key); err != nil {
				return nil, err
			}
		}
		edits[i] = Edit{key, fromFlag(value, place, dir)}
	}
	return edits, nil
}

// Respell returns the assignment that ParseEdits made the edit from, with each single value passed
// through change, which is told whether the value has been read as a path.
func (e Edit) Respell(assignment string, change func(text string, isPath bool) string) string {
	changed := false
	value := e.Value.flow(strconv.Quote, func(n *Node) string {
		text := change(n.Text, n.isPath.Load())
		changed = changed || text != n.Text
		return text
	})
	if !changed {
		return assignment
	}
	return e.Key + "=" + value
}

func fromFlag(n *Node, key input.Place, dir string) *Node {
	moved := &Node{Kind: n.Kind, Text: n.Text, Keys: n.Keys, Place: key, Dir: dir, isPath: new(atomic.Bool)}
	if n.Place.Field != "" {
		moved.Place.Field = join(key.Field, n.Place.Field)
	}
	for _, item := range n.Items {
		moved.Items = append(moved.Items, fromFlag(item, key, dir))
	}
	return moved
}
