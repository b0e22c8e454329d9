package twin

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/units"
)

const (
	jobs = `JobID|Partition|Account|User|Submit|Start|Elapsed|Timelimit|State|NNodes|NCPUS|ReqMem
1|batch|physics|ann|2024-03-30T10:00:00|2024-03-30T10:00:00|00:10:00|01:00:00|COMPLETED|1|1|100M
2|batch|physics|bob|2024-04-01T10:00:00|2024-04-01T10:00:00|00:10:00|01:00:00|COMPLETED|1|1|100M
`
	smallest = "NodeName=c1 CPUs=4 RealMemory=1000\nPartitionName=batch Nodes=c1\nAccountingStorageEnforce=limits\n"
)

// folder saves files, with a log and a configuration unless they have their own.
func folder(t testing.TB, files ...txtar.File) string {
	t.Helper()
	dir := t.TempDir()
	for _, f := range append([]txtar.File{{Name: jobsFile, Data: []byte(jobs)}, {Name: confFile, Data: []byte(smallest)}}, files...) {
		write(t, dir, f.Name, f.Data)
	}
	return dir
}

func write(t testing.TB, dir, name string, text []byte) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func archives(t testing.TB) map[string]*txtar.Archive {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.txtar")
	all := map[string]*txtar.Archive{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all[filepath.Base(path)] = archive
	}
	return all
}

func linesOf(archive *txtar.Archive, name string) []string {
	i := slices.IndexFunc(archive.Files, func(f txtar.File) bool { return f.Name == name })
	if i < 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(archive.Files[i].Data), "\n"), "\n")
}

// load returns a site's experiment, which must be one that can run, and the warnings about it.
func load(t *testing.T, site *Site) (text string, warnings []string) {
	t.Helper()
	text, warnings, err := tryLoad(t, site)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return text, warnings
}

func tryLoad(t *testing.T, site *Site) (text string, warnings []string, err error) {
	t.Helper()
	if text, err = site.Experiment("."); err != nil {
		return text, nil, err
	}
	e, err := experiments.Load(t.Context(), write(t, site.dir, "experiment.yaml", []byte(text)), experiments.DefaultRegistry())
	if err != nil {
		return text, nil, err
	}
	return text, e.Warnings, nil
}

// Each archive has the lines that the experiment must have, in order; text that it must not; and a part of each warning.
func TestSites(t *testing.T) {
	for name, archive := range archives(t) {
		t.Run(name, func(t *testing.T) {
			site, err := Read(folder(t, archive.Files...), nil)
			if err != nil {
				t.Fatal(err)
			}
			text, warnings := load(t, site)
			rest := strings.Split(text, "\n")
			for _, line := range linesOf(archive, "want") {
				i := slices.Index(rest, line)
				if i < 0 {
					t.Fatalf("this line is missing:\n%s\nfrom\n%s", line, text)
				}
				rest = rest[i+1:]
			}
			for _, part := range linesOf(archive, "absent") {
				if strings.Contains(text, part) {
					t.Errorf("found %q in\n%s", part, text)
				}
			}
			if got := slices.Concat(site.Warnings, warnings); !slices.EqualFunc(got, linesOf(archive, "warnings"), strings.Contains) {
				t.Errorf("the warnings are\n%s", strings.Join(got, "\n"))
			}
		})
	}
}

func TestBadInput(t *testing.T) {
	for _, c := range [][3]string{
		{confFile, "", "slurm.conf: defines no nodes"},
		{confFile, "\nNodeName=c1 CPUs=many", `slurm.conf:2: CPUs: found "many"`},
		{confFile, "NodeName=c1 CPUs=2 CoreSpecCount=2", "slurm.conf:1: NodeName: this leaves 0 CPUs"},
		{confFile, "NodeName=c[1-", `slurm.conf:1: NodeName: found "c[1-"`},
		{confFile, "NodeName=c1 State=DOWN", "every node's State"},
		{confFile, "NodeName=c1 Gres=gpu:a:b", `slurm.conf:1: Gres: found "b"`},
		{confFile, smallest + "NodeName=c[1-2]", "slurm.conf:4: NodeName: the node c1 is defined twice"},
		{confFile, smallest + "PartitionName=p Nodes=c2", "slurm.conf:4: Nodes: no NodeName or NodeSet line defines c2"},
		{confFile, smallest + "PartitionName=batch", "slurm.conf:4: PartitionName: found \"batch\", want a name that no other"},
		{confFile, smallest + "PartitionName=p MaxTime=4h", `slurm.conf:4: MaxTime: found "4h", want a time`},
		{confFile, smallest + "SchedulerParameters=bf_window=1d", `slurm.conf:4: bf_window: found "1d"`},
		{confFile, smallest + `NodeName=c2 Features="a b`, "slurm.conf:4: the quote after Features= is not closed"},
		{confFile, smallest + "{% if x %}", "slurm.conf:4: found \"{% if x %}\", want KEY=VALUE"},
		{confFile, smallest + "Include more.conf", "slurm.conf:4: the included file more.conf is not there"},
		{confFile, "Include slurm.conf", "slurm.conf includes itself"},
		{qosFile, "Name,Priority\nnormal,0", "qos.txt:1: the header has no column Name"},
		{qosFile, "normal|0", "qos.txt:1: the header has no column Name"},
		{qosFile, "  Name Priority\n------ --------\n", "qos.txt:2: the columns are aligned"},
		{qosFile, "Name|Priority\nnormal", "qos.txt:2: found 1 cells, want 2"},
		{qosFile, "Name|GrpTRES\nnormal|cpu=x", `qos.txt:2: GrpTRES: found "x"`},
		{associationsFile, "Account|User|ParentName\na||b\nb||a", "associations.txt:3: Account: the account b is below itself"},
		{associationsFile, "Cluster|Account|User\nx|a|\ny|a|", "about the clusters x, y"},
		{reservationsFile, "ReservationName=r StartTime=soon EndTime=later Nodes=c1", `reservations.txt:1: StartTime: found "soon"`},
		{reservationsFile, "\nscontrol: error", "reservations.txt:2: found"},
		{timezoneFile, "Mars/Olympus", "timezone.txt:1: "},
	} {
		_, err := Read(folder(t, txtar.File{Name: c[0], Data: []byte(c[1])}), nil)
		if !input.IsError(err) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q gave %v, want %s", c[1], err, c[2])
		}
	}
}

func TestTimeFormats(t *testing.T) {
	for text, minutes := range map[string]units.Time{"90": 90, "90:30": 91, "2:03:00": 123, "1-2": 1560, "1-2:03": 1563, "1-2:03:01": 1564} {
		if got := new(Site).span(value{text: text}, 0); got != minutes*units.Minute {
			t.Errorf("%s is %v, want %d minutes", text, got, minutes)
		}
	}
}

const withTables = smallest + "PriorityType=priority/multifactor\nPriorityWeightFairshare=1\nPreemptType=preempt/qos\nPreemptMode=requeue\n"

func TestNamesLongerThanALine(t *testing.T) {
	for _, length := range []int{150, 255, 256} {
		name := strings.Repeat("n", length)
		for _, c := range [][2]string{
			{qosFile, "Name|Priority\nNAME|0\nhigh|10"},
			{associationsFile, "Account|User|Share\nNAME||1\nphysics||2\nphysics|NAME|1\nphysics|ann|2"},
			{sharesFile, "Account|User|RawShares|RawUsage\nroot|||0\n NAME||1|0\n physics||2|0"},
			{confFile, withTables + "NodeName=c2 CPUs=4 RealMemory=1000\nPartitionName=NAME Nodes=c2\nPartitionName=short Nodes=c1 MaxTime=10"},
		} {
			site, err := Read(folder(t, txtar.File{Name: confFile, Data: []byte(withTables)},
				txtar.File{Name: c[0], Data: []byte(strings.ReplaceAll(c[1], "NAME", name))}), nil)
			if length > 255 {
				if !input.IsError(err) || !strings.Contains(err.Error(), c[0]+":") || !strings.Contains(err.Error(), "past the limit of 255 bytes") {
					t.Errorf("%s: a name of %d letters gave %v", c[0], length, err)
				}
			} else if err != nil {
				t.Error(err)
			} else if text, _ := load(t, site); !strings.Contains(text, name) {
				t.Errorf("%s: a name of %d letters is missing from\n%s", c[0], length, text)
			}
		}
	}
}

// Any text in a file is either refused as bad input, or gives an experiment that loads.
func fuzzFile(f *testing.F, name string) {
	for _, archive := range archives(f) {
		f.Add(strings.Join(linesOf(archive, name), "\n"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if name == confFile && strings.Contains(strings.ToLower(text), "include") && strings.Contains(text, "/") {
			t.Skip("it could name a file outside the folder")
		}
		site, err := Read(folder(t, txtar.File{Name: confFile, Data: []byte(withTables)}, txtar.File{Name: name, Data: []byte(text)}), nil)
		if err == nil {
			load(t, site)
		} else if !input.IsError(err) {
			t.Fatal(err)
		}
	})
}

func FuzzConf(f *testing.F)         { fuzzFile(f, confFile) }
func FuzzAssociations(f *testing.F) { fuzzFile(f, associationsFile) }
func FuzzQOS(f *testing.F)          { fuzzFile(f, qosFile) }
func FuzzShares(f *testing.F)       { fuzzFile(f, sharesFile) }
func FuzzReservations(f *testing.F) { fuzzFile(f, reservationsFile) }
