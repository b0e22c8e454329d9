package opendc

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/internal/input"
)

// Settings are made of these three. Each has the place in the JSON that it comes from.

func scalar(place input.Place, value any) *settings.Node {
	return &settings.Node{Kind: settings.Scalar, Text: fmt.Sprint(value), Place: place}
}

func list(place input.Place, items ...*settings.Node) *settings.Node {
	return &settings.Node{Kind: settings.List, Items: items, Place: place}
}

func mapping(place input.Place) *settings.Node {
	return &settings.Node{Kind: settings.Map, Place: place}
}

const none = "none"

// comments stand above the first key of each name.
var comments = map[string]string{
	"seeds":      "Each combination runs once with each seed.",
	"sweep":      "Every combination of these runs. Each axis is a column of the summary, which holds its labels.",
	"gpus":       "OpenDC's tasks ask for GPU cores, so each of those is a GPU here, with its part of the device's power.",
	"power":      "As in OpenDC, a host that is down draws its idle power.",
	"purchase":   "Embodied carbon, of which a run bears its share. OpenDC takes 1000 kg and 5 years for every host.",
	"placement":  "A filter that OpenDC's policy leaves out has an unlimited ratio.",
	"period":     "OpenDC schedules on whole seconds. Remove this to schedule at once.",
	"contention": "Tasks on an overloaded host take longer (slow) or do not (ignore).",
}

// render spells the settings as YAML, under a heading that holds the notes.
func render(root *settings.Node, source string, notes []string) ([]byte, error) {
	heading := fmt.Sprintf("Imported from OpenDC's %q. Paths are relative to this file.", filepath.Base(source))
	if len(notes) > 0 {
		heading += "\n#\nWhere results may differ from OpenDC's:\n- " + strings.Join(notes, "\n- ")
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	document := &yaml.Node{Kind: yaml.DocumentNode, HeadComment: heading, Content: []*yaml.Node{renderer{}.node(root)}}
	err := errors.Join(encoder.Encode(document), encoder.Close())
	return text.Bytes(), err
}

// A renderer holds the keys that have had their comment.
type renderer map[string]bool

func (commented renderer) node(n *settings.Node) *yaml.Node {
	if n.Kind == settings.Scalar {
		return word(n.Text)
	}
	y := &yaml.Node{Kind: yaml.SequenceNode}
	if n.Kind == settings.Map {
		y.Kind = yaml.MappingNode
	}
	const widest = 90
	if !slices.ContainsFunc(n.Items, func(item *settings.Node) bool { return item.Kind != settings.Scalar }) &&
		(n.Kind == settings.List || len(n.String()) <= widest) {
		y.Style = yaml.FlowStyle
	}
	for i, item := range n.Items {
		if n.Kind == settings.Map {
			key := word(n.Keys[i])
			if y.Style != yaml.FlowStyle && !commented[key.Value] {
				key.HeadComment, commented[key.Value] = comments[key.Value], true
			}
			y.Content = append(y.Content, key)
		}
		y.Content = append(y.Content, commented.node(item))
	}
	return y
}

// word returns a scalar that reads back as this text.
func word(text string) *yaml.Node {
	y := &yaml.Node{Kind: yaml.ScalarNode, Value: text}
	if y.ShortTag() == "!!null" || text == "<<" || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		y.Style = yaml.DoubleQuotedStyle
	}
	return y
}

// relocate gives the nodes that were read back from YAML the places of those that it was written from.
func relocate(parsed, written *settings.Node) {
	parsed.Place = written.Place
	for i, item := range parsed.Items {
		relocate(item, written.Items[i])
	}
}
