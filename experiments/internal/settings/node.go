// Package settings turns YAML into tagged Go structs, with errors that name the
// file, line and key.
//
// It works in two stages. Read and Expand give a tree of Nodes in long form, which
// can be edited by key. A Decoder then fills a struct from that tree, and Encode
// gives the struct's canonical form. The structs are the only definition of the
// settings, also for the JSON Schema that Definitions makes; Field lists their tags.
package settings

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/simctl/simctl/internal/input"
)

// Kind is the shape of a Node.
type Kind uint8

// The shapes of a Node.
const (
	Null Kind = iota // a key with no value, which counts as absent
	Scalar
	List
	Map
)

// A Node is a value as the user wrote it. Nodes are immutable, so trees may share
// them: an edit copies the nodes above the one that it replaces.
type Node struct {
	Kind  Kind
	Text  string   // of a Scalar
	Keys  []string // of a Map, in the order written
	Items []*Node  // a List's entries, or the values of a Map's Keys

	// Place has the dotted key as written, whatever Expand has put around the node.
	Place input.Place
	// Dir is the folder that a path in this node is relative to.
	Dir string

	isPath *atomic.Bool // of a value from the command line: whether it has been read as a path
}

// Get returns the value of a Map's key, or nil if it is absent or null.
func (n *Node) Get(key string) *Node {
	if i := slices.Index(n.Keys, key); i >= 0 && n.Items[i].Kind != Null {
		return n.Items[i]
	}
	return nil
}

// Under returns the Map {key: n}.
func (n *Node) Under(key string) *Node {
	return &Node{Kind: Map, Keys: []string{key}, Items: []*Node{n}, Place: n.Place, Dir: n.Dir}
}

// With returns a copy of the Map n in which key has this value.
func (n *Node) With(key string, value *Node) *Node {
	edited := *n
	edited.Items = slices.Clone(n.Items)
	if i := slices.Index(n.Keys, key); i >= 0 {
		edited.Items[i] = value
	} else {
		edited.Keys, edited.Items = append(slices.Clip(n.Keys), key), append(edited.Items, value)
	}
	return &edited
}

// String spells n on one line, for people.
func (n *Node) String() string {
	return n.flow(func(text string) string { return text }, func(n *Node) string { return n.Text })
}

// flow spells n in YAML's flow style, with the text of each Scalar, and with keys and texts quoted.
func (n *Node) flow(quote func(string) string, text func(*Node) string) string {
	if n.Kind == Scalar {
		return quote(text(n))
	}
	items := make([]string, len(n.Items))
	for i, item := range n.Items {
		if items[i] = item.flow(quote, text); n.Kind == Map {
			items[i] = quote(n.Keys[i]) + ": " + items[i]
		}
	}
	inner := strings.Join(items, ", ")
	return [...]string{Null: "null", List: "[" + inner + "]", Map: "{" + inner + "}"}[n.Kind]
}

// placeOf locates a Map's key, or if that is absent, where it would go.
func (n *Node) placeOf(key string) input.Place {
	if i := slices.Index(n.Keys, key); i >= 0 {
		return n.Items[i].Place
	}
	place := n.Place
	place.Field = join(place.Field, key)
	return place
}

// mismatch is the error for a node of the wrong shape.
func (n *Node) mismatch(want string) error {
	const longest = 60 // A file that is not YAML at all, such as a CSV, is one long scalar.
	text := fmt.Sprintf("%.*q", longest, n.Text)
	if utf8.RuneCountInString(n.Text) > longest {
		text += "..."
	}
	found := [...]string{Null: "nothing", Scalar: text, List: "a list", Map: "a map"}[n.Kind]
	if n.Kind == List && n.Place.File == setFlag && !strings.HasPrefix(n.Place.Field, "sweep.") {
		want += "; to try each value, set sweep." + n.Place.Field
	}
	return n.Place.Errorf("found %s, want %s", found, want)
}

func join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

// A Source is embedded in a settings struct to remember where that was written,
// for the checks that follow decoding.
type Source struct{ node *Node }

func (s *Source) setSource(n *Node) { s.node = n }

// Place locates the struct.
func (s Source) Place() input.Place { return s.node.Place }

// At locates one of the struct's keys.
func (s Source) At(key string) input.Place { return s.node.placeOf(key) }

// Has reports whether the user gave the key.
func (s Source) Has(key string) bool { return s.node.Get(key) != nil }

// Entries yields the names and values of the map that the user gave for a key, in their order.
func (s Source) Entries(key string) iter.Seq2[string, *Node] {
	return func(yield func(string, *Node) bool) {
		n := s.node.Get(key)
		for i := 0; n != nil && i < len(n.Keys); i++ {
			if !yield(n.Keys[i], n.Items[i]) {
				return
			}
		}
	}
}

// IsEdited reports whether --set or a sweep made the node.
func (n *Node) IsEdited() bool {
	return n.Place.File == setFlag || strings.HasPrefix(n.Place.Field, "sweep.")
}

// A Path is a setting that names a file or folder.
type Path = input.File
