//go:build unix

package cmd_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// These stand in for Slurm's commands. They are all that is on PATH, so they use only the shell's own.
const (
	mockScontrol = `case "$*" in
*config) echo 'Configuration data as of 2024-03-02T00:00:00
AccountingStorageHost   = vault.example.org
AccountingStorageType   = accounting_storage/slurmdbd
ClusterName             = grove
PriorityType            = priority/multifactor
SelectType              = select/cons_tres
SelectTypeParameters    = CR_CORE
SlurmUser               = keeper(64030)
StateSaveLocation       = /vault/state
SuspendExcParts         = physics_own
SuspendProgram          = /vault/off
SuspendTime             = 600 sec
Slurmctld(primary) at vault is UP';;
*nodes) echo 'NodeName=n1 CPUTot=4 AvailableFeatures=x,physics-owned NodeAddr=vault1 OS=Linux 6.1 #1 RealMemory=8000 Weight=2 Reason=ask alice Gres=vault';;
*partitions) echo 'PartitionName=main AllowGroups=ALL AllocNodes=vault Nodes=n1
PartitionName=physics_own AllowGroups=wizards AllowAccounts=Physics QoS=alice Nodes=n1';;
*reservation) echo 'ReservationName=thesis StartTime=2024-03-01T05:00:00 EndTime=2024-03-01T06:00:00 Duration=01:00:00
   Nodes=n1 Users=-alice,-bob Accounts=physics Groups=(null)
   Comment=for alice';;
esac`
	mockSacct = `[ "$TZ$SLURM_TIME_FORMAT" = UTC ] || exit 1
case "$*" in --helpformat) echo JobID Partition Account User Reservation Constraints Submit JobName End Elapsed State NNodes NCPUS ReqTRES SubmitLine; exit;; esac
row() { printf '%s' "$1"; shift; printf '\037%s' "$@"; echo; }
row JobID Partition Account User Reservation Constraints Submit JobName End Elapsed State NNodes NCPUS SubmitLine
row 1 main physics alice thesis 'x|physics-owned' 2024-03-01T00:00:00 'vault|
plans' 2024-03-01T00:10:00 00:10:00 'CANCELLED by 64030' 1 4 'sbatch -A physics -p main,physics_own -n 4 --mail-user=alice@example.org /vault/job.sh'
row 2 physics_own physics bob '' '' 2024-03-01T00:01:00 wrap 2024-03-01T00:20:00 00:10:00 COMPLETED 1 1 'sbatch --wrap=cd vault
login -p vault -x vault'`
	mockSacctmgr = `case "$*" in
*assoc*cluster=grove) echo 'Cluster|Account|ParentName|User|QOS
grove|root|||normal
grove|physics|root||normal
grove|physics||alice|alice,normal';;
*qos) echo 'Name|Priority
normal|0
alice|5';;
*event*) echo 'NodeName|TimeStart|TimeEnd|State|Reason
n1|2024-03-01T01:00:00|2024-03-01T02:00:00|DOWN|bob broke | it';;
esac`
	mockSshare = `echo 'Account|User|RawUsage
root||9
 physics||9
  physics|alice|9'`
)

// withMocks returns a folder, and what runs capture there on a cluster whose commands are these scripts, or else those above.
func withMocks(t *testing.T, scripts map[string]string) (dir string, capture func(args ...string) *exec.Cmd) {
	t.Helper()
	dir = t.TempDir()
	for name, script := range map[string]string{"scontrol": mockScontrol, "sacct": mockSacct, "sacctmgr": mockSacctmgr, "sshare": mockSshare} {
		if own, ok := scripts[name]; ok {
			script = own
		}
		if script == "" {
			continue
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	return dir, func(args ...string) *exec.Cmd {
		command := exec.Command("simctl", append([]string{"capture"}, args...)...)
		command.Args[0], command.Dir = command.Path, dir
		command.Env = append(command.Environ(), "PATH="+dir, "SLURM_CONF="+filepath.Join(dir, "own.conf"), "TZ=Asia/Tokyo", "SLURM_TIME_FORMAT=relative")
		return command
	}
}

// captured returns the text of all the files in a folder, after checking that it has the texts that are wanted.
func captured(t *testing.T, dir string, wanted ...string) (all string) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all += string(text)
	}
	for _, want := range wanted {
		if !strings.Contains(all, want) {
			t.Errorf("found no %q in:\n%s", want, all)
		}
	}
	return all
}

func TestCaptureWritesASite(t *testing.T) {
	dir, capture := withMocks(t, nil)
	fail(t, capture("site"), 0, `^Wrote site: slurm.conf, jobs.txt \(2 rows\), associations.txt \(3 rows\), qos.txt \(2 rows\), `+
		`reservations.txt, events.txt \(1 row\), shares.txt \(3 rows\), timezone.txt.\nNext: simctl init --from site\n$`)
	captured(t, filepath.Join(dir, "site"), "\nNodeName=n1 ", "|vault| plans|", "--wrap=cd vault login -p", "bob broke | it")
	succeed(t, exec.Command("simctl", "trace", "inspect", filepath.Join(dir, "site", "jobs.txt"), "--set", "workload.jobs=submitted"))
	fail(t, capture("site"), 2, `has a slurm.conf already`)
	fail(t, capture("other", "--days=0"), 2, `--days: found 0`)
}

func TestCaptureAnonymizes(t *testing.T) {
	dir, capture := withMocks(t, nil)
	succeed(t, capture("site", "--anonymize"))
	all := captured(t, filepath.Join(dir, "site"),
		"ClusterName             = cluster1\n", "NodeName=n1 CPUTot=4 AvailableFeatures=x,account1-owned RealMemory=8000 Weight=2\n",
		"PartitionName=account1_own AllowGroups=group1 AllowAccounts=account1 QoS=user1 Nodes=n1\n",
		"SuspendExcParts         = account1_own\nSuspendProgram          = program\nSuspendTime             = 600 sec\n",
		"ReservationName=reservation1 ", "\n   Nodes=n1 Users=-user1,-user2 Accounts=account1 Groups=(null)\n",
		"\n1|main|account1|user1|reservation1|x|account1-owned|", "|CANCELLED|1|4|sbatch --partition=main,account1_own --ntasks=4 script\n",
		"\ncluster1|account1|root||normal\ncluster1|account1||user1|user1,normal\n", "\nuser1|5\n", "\n  account1|user1|9\n", "|DOWN|\n")
	if secret := regexp.MustCompile(`(?i)alice|bob|physics|vault|grove|keeper|wizards|thesis|example|64030`).FindString(all); secret != "" {
		t.Errorf("found %q in:\n%s", secret, all)
	}
}

func TestCaptureSaysWhatItCouldNotGet(t *testing.T) {
	const refuse = "echo 'error: Access/permission denied' >&2; exit 1"
	for want, scripts := range map[string]map[string]string{
		`no associations.txt: sacctmgr failed: error: Access/permission denied`: {"sacctmgr": refuse},
		`no shares.txt: sshare failed: .*not found`:                             {"sshare": ""},
		`no jobs.txt: sacct printed no rows`:                                    {"sacct": "echo JobID"},
		`jobs.txt has no SubmitLine, which this version of sacct lacks`:         {"sacct": strings.Replace(mockSacct, "SubmitLine;", ";", 1)},
		`jobs of only one user`:                                                 {"sacct": strings.Replace(mockSacct, "bob", "alice", 1)},
		`lacks 1 reservation that jobs ran in`:                                  {"sacct": strings.Replace(mockSacct, "thesis", "past", 1)},
		`PrivateData=jobs`:                                                      {"scontrol": "echo PrivateData = jobs; " + mockScontrol},
	} {
		_, capture := withMocks(t, scripts)
		fail(t, capture("site"), 0, want)
	}
	_, capture := withMocks(t, map[string]string{"scontrol": refuse, "sacct": refuse})
	fail(t, capture("site"), 1, `nothing was captured:\s+no slurm.conf: scontrol failed`)
	_, capture = withMocks(t, map[string]string{"scontrol": ""})
	fail(t, capture("site"), 1, `scontrol is not on PATH`)
}

func TestCaptureCopiesTheFileIfScontrolShowsNoNodes(t *testing.T) {
	dir, capture := withMocks(t, map[string]string{"scontrol": "true"})
	writeFile(t, filepath.Join(dir, "own.conf"), "ClusterName=grove # alice's\nSlurmctldHost=vault\ninclude %c.conf\npartitionname=main Nodes=ALL\n")
	writeFile(t, filepath.Join(dir, "grove.conf"), "NodeName=n[1-2] NodeAddr=vault[1-2] \\\n Procs=4")
	fail(t, capture("site", "--anonymize"), 0, `slurm.conf is a copy of .*own.conf`)
	captured(t, filepath.Join(dir, "site"), "ClusterName=cluster1\nNodeName=n[1-2] Procs=4\npartitionname=main Nodes=ALL\n")
}

func TestCaptureOfARealClusterWithNoDatabase(t *testing.T) {
	needSlurm(t)
	for _, flags := range [][]string{nil, {"--anonymize"}} {
		dir := t.TempDir()
		fail(t, exec.Command("simctl", append([]string{"capture", dir}, flags...)...), 0, `(?s)no jobs.txt: .*no accounting database`)
		all := captured(t, dir, "= select/cons_tres\n", "\nNodeName=node ", " CPUTot=6 ", "\nPartitionName=main ", " Nodes=node ")
		if hasPath := strings.Contains(all, filepath.Dir(os.Getenv("SLURM_CONF"))); hasPath != (flags == nil) {
			t.Errorf("with %q it is %t that the cluster's paths show", flags, hasPath)
		}
	}
}

func TestCaptureAsksForSoManyDays(t *testing.T) {
	dir, capture := withMocks(t, map[string]string{"sacct": "echo \"$*\" >>asked\n" + mockSacct})
	before := time.Now().AddDate(0, 0, -7).Add(-2 * time.Hour) // with room for a change of the clocks
	succeed(t, capture("site", "--days=7"))
	asked, _ := os.ReadFile(filepath.Join(dir, "asked"))
	_, start, _ := strings.Cut(string(asked), "--starttime=")
	start, _, _ = strings.Cut(start, " ")
	if since, err := time.Parse("2006-01-02T15:04:05", start); err != nil || since.Before(before) || since.Sub(before) > 4*time.Hour {
		t.Errorf("sacct was asked %q (%v), want the last 7 days", asked, err)
	}
}
