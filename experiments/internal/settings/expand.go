package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/simctl/simctl/internal/input"
)

// Expand returns n in the long form of the settings T: shorthands are spelled out
// and included files read. Expanding the result again changes nothing. What is
// wrong with the settings themselves is left for the Decoder to report.
func Expand[T any](n *Node) (*Node, error) { return expand(n, reflect.TypeFor[T]()) }

func expand(n *Node, t reflect.Type) (*Node, error) {
	switch {
	case n.Kind == Null:
		return n, nil
	case t.Kind() == reflect.Pointer:
		return expand(n, t.Elem())
	case t.Kind() == reflect.Slice:
		return expandItems(asList(n), func(_ int, item *Node) (*Node, error) { return expand(item, t.Elem()) })
	case t.Kind() == reflect.Map && n.Kind == Map:
		return expandItems(n, func(_ int, item *Node) (*Node, error) { return expand(item, t.Elem()) })
	case isSection(t):
		return expandSection(n, reflect.New(t).Interface())
	}
	return n, nil
}

func expandSection(n *Node, section any) (*Node, error) {
	fields := Fields(section)
	if expander, ok := section.(Expander); ok && n.Kind != Map {
		n = expander.Expand(n)
	} else if i := slices.IndexFunc(fields, func(f Field) bool { return f.Is("shorthand") }); i >= 0 && n.Kind == Scalar {
		n = n.Under(fields[i].Key)
	}
	if n.Kind != Map {
		return n, nil
	}
	keys := keysOf(fields)
	return expandItems(n, func(i int, item *Node) (*Node, error) {
		if known := slices.Index(keys, n.Keys[i]); known >= 0 {
			return expandField(item, fields[known])
		}
		return item, nil
	})
}

func expandField(n *Node, f Field) (*Node, error) {
	switch {
	case n.Kind != Scalar:
	case f.Is("none") && strings.EqualFold(n.Text, "none"):
		return &Node{Place: n.Place, Dir: n.Dir}, nil
	case f.Is("file"):
		path, err := existingPath(n)
		if err != nil {
			return nil, err
		}
		if n, err = Read(path.Name); err != nil {
			return nil, err
		}
	}
	return expand(n, f.Value.Type())
}

func expandItems(n *Node, expandItem func(int, *Node) (*Node, error)) (*Node, error) {
	long := *n
	long.Items = make([]*Node, len(n.Items))
	for i, item := range n.Items {
		var err error
		if long.Items[i], err = expandItem(i, item); err != nil {
			return nil, err
		}
	}
	return &long, nil
}

func asList(n *Node) *Node {
	if n.Kind == List {
		return n
	}
	return &Node{Kind: List, Items: []*Node{n}, Place: n.Place, Dir: n.Dir}
}

// existingPath resolves a path against the file that holds it.
func existingPath(n *Node) (Path, error) {
	if n.Kind != Scalar || n.Text == "" {
		return Path{}, n.mismatch("a path")
	}
	if n.isPath != nil {
		n.isPath.Store(true)
	}
	name := filepath.FromSlash(n.Text)
	if !filepath.IsAbs(name) {
		name = filepath.Join(n.Dir, name)
	}
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Path{}, n.Place.Errorf("there is no file %s; %s", name, pathAdvice(name, n.Place))
	case err == nil && !info.IsDir() && !info.Mode().IsRegular():
		// An input is read twice: for its contents, and for its digest.
		return Path{}, n.Place.Errorf("%s is a pipe or a device; save what it gives in a file", name)
	}
	return Path{Name: name, Place: n.Place}, n.Place.Wrap(err)
}

func pathAdvice(missing string, place input.Place) string {
	entries, _ := os.ReadDir(filepath.Dir(missing)) // Without them there is just no suggestion.
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	if near, ok := input.Nearest(filepath.Base(missing), names); ok {
		return fmt.Sprintf("did you mean %q?", near)
	}
	switch place.File {
	case "":
		return "the path is relative to the working directory"
	case setFlag:
		return "a path in --set is relative to the working directory"
	}
	return "a path is relative to the file that holds it"
}
