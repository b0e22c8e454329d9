// Package portable takes absolute paths out of what a results folder keeps, so that it can be moved and published.
package portable

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// root matches where an absolute path may begin: at the start of a word, and not in an address such as https://host/x.
var root = regexp.MustCompile(`(?:^|[\s"'(\[{=,])((?:[A-Za-z]:)?[/\\])`)

// Text respells each absolute path in a text for people, as seen from the folder base. A path that has
// no folder in common with base keeps only its last name. Only what starts with a folder that exists counts as a path.
func Text(text, base string) string { return respell(text, base, 0) }

// Labels is Text for texts that differ, and must go on to: paths keep as many of their folders as that takes.
func Labels(labels []string, base string) []string {
	const deepest = 32
	for keep := range deepest {
		short := make([]string, len(labels))
		for i, label := range labels {
			short[i] = respell(label, base, keep)
		}
		if len(slices.Compact(slices.Sorted(slices.Values(short)))) == len(labels) {
			return short
		}
	}
	return labels
}

func respell(text, base string, keep int) string {
	var out strings.Builder
	done := 0
	for _, match := range root.FindAllStringSubmatchIndex(text, -1) {
		if start := match[2]; start >= done {
			if n := foldersAtStart(text[start:], match[3]-start); n > 0 {
				out.WriteString(text[done:start] + prefix(text[start:start+n], base, keep))
				done = start + n
			}
		}
	}
	return out.String() + text[done:]
}

// foldersAtStart returns the length of the folders that lead to the last name of the path with which text starts.
// Asking the disk is what tells a space in a name from the end of the path.
func foldersAtStart(text string, rootLength int) (length int) {
	for i := rootLength + 1; i < len(text)-1; i++ {
		if !os.IsPathSeparator(text[i]) {
			continue
		}
		if info, err := os.Stat(text[:i]); err != nil || !info.IsDir() || !filepath.IsAbs(text[:i]) {
			break
		}
		if !strings.ContainsRune(` "',:]}`, rune(text[i+1])) { // Otherwise the path ends in this separator.
			length = i + 1
		}
	}
	return length
}

// prefix returns what to put before a name in the folder dir: the way there from base, or else dir's last keep names.
func prefix(dir, base string, keep int) string {
	base, _ = filepath.Abs(base) // Without it they have nothing in common.
	names := split(dir)
	way := strings.Join(names[max(0, len(names)-keep):], "/")
	if from := split(base); len(from) == 0 || len(names) > 0 && from[0] == names[0] {
		if relative, err := filepath.Rel(base, dir); err == nil {
			way = filepath.ToSlash(relative)
		}
	}
	if way == "" || way == "." {
		return ""
	}
	return way + "/"
}

func split(path string) []string {
	path = filepath.Clean(path)
	return strings.FieldsFunc(filepath.ToSlash(path[len(filepath.VolumeName(path)):]), func(r rune) bool { return r == '/' })
}

// Way returns the relative path, with slashes, that leads from the folder base to path. It goes by the names as given,
// unless links make the system take another way. Where there is none, as between two drives, it returns the last name.
func Way(base, path string) string {
	from, _ := filepath.Abs(base) // Rel fails without them.
	to, _ := filepath.Abs(path)
	way, err := filepath.Rel(from, to)
	if err != nil || !sameFile(filepath.Join(Real(from), way), to) {
		way, err = filepath.Rel(Real(from), filepath.Join(Real(filepath.Dir(to)), filepath.Base(to)))
	}
	if err != nil {
		return filepath.Base(path)
	}
	return filepath.ToSlash(way)
}

// Real returns a path as absolute and without links, as far as that can be found out.
func Real(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a) // What is missing is the same as nothing.
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}
