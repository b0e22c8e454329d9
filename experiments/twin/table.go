package twin

import (
	"regexp"
	"slices"
	"strings"

	"github.com/simctl/simctl/internal/input"
)

// A row is one of a table. Its keys are the columns' names without their spaces.
type row struct {
	record
	indent int // by which a tree shows its depth
}

var ruler = regexp.MustCompile(`^-+( -+)+ *$`)

// rows reads what a command such as sacctmgr prints with -P or -p, up to where it prints its header again.
func (s *Site) rows(file, command string, needed ...string) (rows []row) {
	var header []string
	at, lines := input.Place{File: s.path(file)}, s.lines(s.path(file))
	if i := slices.IndexFunc(lines, ruler.MatchString); i >= 0 {
		at.Line = i + 1
		s.fail(at.Errorf("the columns are aligned, which cuts long names short; want what %s prints", command))
		return nil
	}
	first := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "|") }) // below a prompt or a title
	for i, line := range lines {
		if at.Line = i + 1; i < first || strings.Trim(line, "| \t") == "" || strings.HasPrefix(line, "#") {
			continue
		}
		switch cells, names := strings.Split(line, "|"), strings.Split(strings.ReplaceAll(line, " ", ""), "|"); {
		case header == nil:
			header = names
			for _, name := range needed {
				if !(value{text: name}).is(header...) {
					s.fail(at.Errorf("the header has no column %s; want what %s prints, with | between the columns", name, command))
					return nil
				}
			}
		case slices.Equal(names, header):
			return rows
		case len(cells) != len(header):
			s.fail(at.Errorf("found %d cells, want %d as in the header; check that the file is not cut short", len(cells), len(header)))
			return nil
		default:
			r := row{record{}, len(line) - len(strings.TrimLeft(line, " "))}
			for j, cell := range cells {
				r.put(header[j], strings.TrimSpace(cell), at)
			}
			for _, column := range []string{"Name", "Account", "User", "ParentName", "ParName"} {
				s.checkName(r.get(column))
			}
			rows = append(rows, r)
		}
	}
	return rows
}
