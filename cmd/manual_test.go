package cmd_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/simctl/simctl/internal/testenv"
)

// TestTutorial follows the tutorial in an empty folder, with the program $SIMCTL_BINARY if that is set.
func TestTutorial(t *testing.T) {
	r := newReader(t)
	if binary := os.Getenv("SIMCTL_BINARY"); binary != "" {
		if !filepath.IsAbs(binary) {
			t.Fatalf("SIMCTL_BINARY is %s, want an absolute path", binary)
		}
		r.prelude = `simctl() { "$SIMCTL_BINARY" "$@"; }`
	}
	r.follow(t, blocksOf(t, "docs/tutorial.md"))
}

// goInCheckout stands in for go. It builds in the checkout, but installs in the reader's
// folder, so that the user's own simctl is not replaced.
// It leaves out the profile-guided optimisation, which takes minutes and changes no result.
//
// The one command that it does not run is go test ./..., of which this test is a part: it would never end.
const goInCheckout = `
go() {
	case $* in
	'install ./'*) GOBIN=$PWD/bin command go -C "$CHECKOUT" install -pgo=off "${@:2}" ;;
	'test ./...') ;;
	*) echo "the test cannot run: go $*" && return 1 ;;
	esac
}
simctl() { bin/simctl "$@"; }`

func TestReadme(t *testing.T) {
	r := newReader(t)
	testenv.Program(t, "go")
	r.prelude, r.env = goInCheckout, []string{"CHECKOUT=" + testenv.Root("."), "PYTHONPATH=" + testenv.Root("python/src"), "PYTHONDONTWRITEBYTECODE=1"}
	r.copyFirstExample(t)
	for _, dir := range []string{"examples/gpu", "examples/slurm/site"} {
		if err := os.CopyFS(filepath.Join(r.dir, dir), os.DirFS(testenv.Root(dir))); err != nil {
			t.Fatal(err)
		}
	}
	r.follow(t, blocksOf(t, "README.md"))
}

// madeUpLog stands in for sacct, which needs a cluster with a history. It answers only if asked for the log's own columns.
const madeUpLog = `sacct() { [[ " $* " == *" --format=$(head -n 1 "$LOG" | tr '|' ,) "* ]] && cat "$LOG"; }`

// recordedSite stands in for capture, likewise.
const recordedSite = `
simctl() { if [[ $1 == capture ]]; then cp -r "$SITE" "$2"; else command simctl "$@"; fi; }`

func TestSlurmPage(t *testing.T) {
	r := newReader(t)
	r.prelude = madeUpLog + recordedSite
	r.env = []string{"LOG=" + testenv.Root("examples/slurm/jobs.txt"), "SITE=" + testenv.Root("examples/slurm/site")}
	r.follow(t, blocksOf(t, "docs/slurm.md"))
}

func TestPagesOnTheFirstExample(t *testing.T) {
	for _, page := range []string{"explain.md", "report.md", "size.md"} {
		t.Run(page, func(t *testing.T) {
			r := newReader(t)
			r.copyFirstExample(t)
			r.follow(t, fencedBlocks(t, projectFile(t, "docs/"+page)))
		})
	}
}

func projectFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(testenv.Root(path))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// A block is one fenced block of a page.
type block struct{ language, text string }

var (
	fenced = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	// strayCode matches the other ways to show code: another kind of fence, indentation, HTML, and a command in a sentence.
	strayCode = regexp.MustCompile("(?m)```|~~~|^(    |\t)|<(pre|code)\\b|`(simctl|go|git|bash|sh|python3?|sacct) ")
)

// blocksOf returns the blocks of a page that must have no code outside them.
func blocksOf(t *testing.T, page string) []block {
	t.Helper()
	text := projectFile(t, page)
	for line := range strings.Lines(fenced.ReplaceAllString(text, "")) {
		if strayCode.MatchString(line) {
			t.Errorf("%s has code that no test runs; put it in a plain fenced block:\n%s", page, line)
		}
	}
	return fencedBlocks(t, text)
}

func fencedBlocks(t *testing.T, text string) (blocks []block) {
	t.Helper()
	for _, match := range fenced.FindAllStringSubmatch(text, -1) {
		blocks = append(blocks, block{match[1], match[2]})
	}
	if len(blocks) == 0 {
		t.Fatal("the page has no blocks")
	}
	return blocks
}

// A reader does what a page says, in a folder of its own.
type reader struct {
	dir     string
	prelude string   // shell functions that stand in for programs
	env     []string // beyond the test's
}

func newReader(t *testing.T) *reader {
	t.Parallel()
	testenv.Program(t, "bash")
	return &reader{dir: t.TempDir()}
}

// copyFirstExample copies examples/first, without any results that lie there.
func (r *reader) copyFirstExample(t *testing.T) {
	t.Helper()
	if err := os.MkdirAll(filepath.Join(r.dir, "examples", "first"), 0o777); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"examples/first/experiment.yaml", "examples/first/trace.csv"} {
		writeFile(t, filepath.Join(r.dir, path), projectFile(t, path))
	}
}

// follow runs each block of sh or python, saves each of yaml under the name in its first line,
// and holds each of text to what the commands before it printed. Any other block is an error.
func (r *reader) follow(t *testing.T, blocks []block) {
	var printed string
	for i, b := range blocks {
		switch b.language {
		case "sh":
			printed = r.run(t, "bash", "-euo", "pipefail", "-c", r.prelude+"\n"+b.text)
		case "python":
			t.Run("python", func(t *testing.T) { r.run(t, testenv.Python(t, "pandas", "pyarrow"), "-c", b.text) })
		case "yaml":
			first, _, _ := strings.Cut(b.text, "\n")
			name, named := strings.CutPrefix(first, "# ")
			if !named {
				t.Fatalf("this file has no name in its first line:\n%s", b.text)
			}
			if !slices.ContainsFunc(blocks[i:], func(b block) bool { return b.language == "sh" && strings.Contains(b.text, name) }) {
				t.Errorf("no later command uses %s", name)
			}
			writeFile(t, filepath.Join(r.dir, name), b.text)
		case "text":
			if !shows(b.text, printed) {
				t.Errorf("the page shows\n%s\nbut its commands print\n%s", b.text, printed)
			}
		default:
			t.Errorf("nothing checks this block of %q:\n%s", b.language, b.text)
		}
	}
}

func (r *reader) run(t *testing.T, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Env = r.dir, append(os.Environ(), r.env...)
	printed, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s\n%v\n%s", args[len(args)-1], err, printed)
	}
	return string(printed)
}

var wallTime = regexp.MustCompile(`Took [\dhms.]*s`)

// shows reports whether shown is what was printed, wall times aside. A line "..." stands for any lines.
func shows(shown, printed string) bool {
	pattern := ""
	for line := range strings.Lines(wallTime.ReplaceAllString(shown, "Took")) {
		if line == "...\n" {
			pattern += `(.*\n)*`
		} else {
			pattern += regexp.QuoteMeta(line)
		}
	}
	return regexp.MustCompile(`\A` + pattern + `\z`).MatchString(wallTime.ReplaceAllString(printed, "Took"))
}

func TestStrayCode(t *testing.T) {
	for line, want := range map[string]bool{
		"Then give `simctl run x.yaml`.":   true,
		"    simctl run x.yaml":            true,
		"  ```sh":                          true,
		"```yaml title=x":                  true,
		"~~~":                              true,
		"<pre>go vet</pre>":                true,
		"  You need `simctl`, and `--set`": false,
	} {
		if strayCode.MatchString(line) != want {
			t.Errorf("%q counts as code: %t", line, !want)
		}
	}
}

func TestShows(t *testing.T) {
	const printed = "a\nb 1.5\nc\nTook 1m2.5s. Done\n"
	for shown, want := range map[string]bool{
		"a\nb 1.5\nc\nTook 3s. Done\n": true,
		"...\nb 1.5\n...\n":            true,
		"a\n...\nc\n...\n":             true,
		"a\nb 1.5\n":                   false,
		"...\nb 1.6\n...\n":            false,
		"...\n1.5\n...\n":              false,
		"...\nc\n...\na\n...\n":        false,
	} {
		if shows(shown, printed) != want {
			t.Errorf("shows(%q) is %t", shown, !want)
		}
	}
}
