// Package testenv finds what some tests need from outside the project. Where that is
// absent the test is skipped with the reason, except in CI, where it fails.
package testenv

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Root returns the path of a file in the project, given with slashes.
func Root(path string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", filepath.FromSlash(path))
}

// Shared returns the path of a public trace or reference result. They are kept in
// the folder "shared" beside the project, since their licences keep them out of it.
func Shared(t testing.TB, path string) string {
	t.Helper()
	path = Root("../shared/" + path)
	if _, err := os.Stat(path); err != nil {
		Missing(t, "the public data: %v", err)
	}
	return path
}

// Python returns an interpreter that has the modules: $SIMCTL_PYTHON, or python3.
func Python(t testing.TB, modules ...string) string {
	t.Helper()
	python := cmp.Or(os.Getenv("SIMCTL_PYTHON"), "python3")
	const probe = "import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, sys.argv[1:])))"
	if err := exec.Command(python, append([]string{"-c", probe}, modules...)...).Run(); err != nil {
		Missing(t, "Python with %s; set SIMCTL_PYTHON", strings.Join(modules, ", "))
	}
	return python
}

// Program returns the path of a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "%s on PATH", name)
	}
	return path
}

// Missing stops a test that lacks something.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("needs "+format, args...)
	}
	t.Skipf("needs "+format, args...)
}
