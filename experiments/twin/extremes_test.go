package twin

import (
	"regexp"
	"slices"
	"testing"

	"github.com/simctl/simctl/internal/input"
)

// Sites write huge numbers to mean no limit. Each number of each site in turn is made extreme,
// and must be refused where it stands or give an experiment that loads.
func TestExtremeNumbers(t *testing.T) {
	number := regexp.MustCompile(`[=|:] ?(\d+(?:\.\d+)?)`)
	for name, archive := range archives(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := folder(t, archive.Files...)
			for _, f := range archive.Files {
				if !slices.Contains([]string{confFile, qosFile, associationsFile, sharesFile, reservationsFile}, f.Name) {
					continue
				}
				for _, at := range number.FindAllSubmatchIndex(f.Data, -1) {
					for _, extreme := range []string{"0", "0.0001", "4294967293", "1e15"} {
						text := slices.Concat(f.Data[:at[2]], []byte(extreme), f.Data[at[3]:])
						if err := refusedOrLoads(t, dir, f.Name, text); err != nil {
							t.Errorf("%s after %q: %v", extreme, f.Data[max(at[2]-20, 0):at[2]], err)
						}
					}
				}
				write(t, dir, f.Name, f.Data)
			}
		})
	}
}

func refusedOrLoads(t *testing.T, dir, name string, text []byte) error {
	t.Helper()
	write(t, dir, name, text)
	site, err := Read(dir, nil)
	if input.IsError(err) {
		return nil
	} else if err != nil {
		return err
	}
	_, _, err = tryLoad(t, site)
	return err
}
