package experiments

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/simctl/simctl/internal/testenv"
)

func TestExecutableIsItsBuildID(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	id, err := exec.Command(testenv.Program(t, "go"), "tool", "buildid", self).Output()
	if err != nil {
		t.Fatal(err)
	}
	want := "go-build-id:" + strings.TrimSpace(string(id))
	if got, err := executable(); got != want {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}

func TestProgramWithNoBuildIDIsHashed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "program")
	if err := os.WriteFile(path, []byte("abc"), 0o666); err != nil {
		t.Fatal(err)
	}
	const want = "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad" // FIPS 180-2, B.1
	if got, err := identifyProgram(path); got != want {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}
