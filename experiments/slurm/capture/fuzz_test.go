package capture

import "testing"

func FuzzAnonymize(f *testing.F) {
	f.Add("JobID|User|Account|SubmitLine\n1|u|a|sbatch -A a -J x job.sh\n", "PartitionName=p AllowAccounts=a Nodes=c[1-2]\n")
	f.Add("Account\x1fUser\n a\x1fu\nmore\n", "ReservationName=r Users=u,-v\n   Accounts=(null)\n")
	f.Fuzz(func(t *testing.T, printed, text string) {
		before := parseTable(printed)
		s := &Site{texts: map[string]string{Conf: text, reservations: text}, tables: map[string]*table{"table": before}}
		if s.Anonymize(); s.Rows("table") != len(before.rows) {
			t.Fatalf("%d rows became %d", len(before.rows), s.Rows("table"))
		}
	})
}
