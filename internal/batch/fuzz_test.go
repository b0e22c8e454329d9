package batch

import "testing"

func FuzzParseCommand(f *testing.F) {
	f.Add("sbatch -N2 --time=1:00:00 -d afterok:12 --wrap sleep 5")
	f.Add("/usr/bin/srun -n 4 --gres gpu:1 : --excl -p long job.sh")
	f.Fuzz(func(t *testing.T, line string) {
		if c := ParseCommand(line); c.Program == "" && !c.Scripted {
			t.Fatalf("%q names no program of Slurm's, yet is taken to hold all the options", line)
		}
	})
}
