//go:build unix

package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"time"
)

const (
	siteNodes, siteCores = 1000, 32
	siteUsers, siteJobs  = 300, 20_000
	siteLoad             = 1.05
)

// siteLog returns a log as sacct prints it. Most of its jobs take part of a node, and most of its work is in those that take several.
func siteLog() []byte {
	rng := rand.New(rand.NewPCG(1, 1))
	type job struct{ user, nodes, cores, run, limit int }
	jobs, work := make([]job, siteJobs), 0.0
	for i := range jobs {
		j := job{user: int(siteUsers * math.Pow(rng.Float64(), 2)), nodes: 1, cores: 1 << rng.IntN(6)}
		if rng.IntN(5) == 0 {
			j.nodes, j.cores = 2<<int(6*math.Pow(rng.Float64(), 2)), siteCores
		}
		j.limit = 60 * []int{15, 30, 60, 120, 240, 480, 720, 1440}[rng.IntN(8)]
		j.run = 1 + int(float64(j.limit-1)*math.Pow(rng.Float64(), 2))
		jobs[i], work = j, work+float64(j.nodes*j.cores*j.run)
	}
	clock := func(s int) string { return fmt.Sprintf("%02d:%02d:%02d", s/3600, s/60%60, s%60) }
	log := []byte("JobID|Partition|Account|User|Submit|Elapsed|Timelimit|State|NNodes|NCPUS|ReqMem\n")
	gap, submit := work/(siteLoad*siteNodes*siteCores*siteJobs), 0.0
	for i, j := range jobs {
		submit += gap * rng.ExpFloat64()
		at := time.Date(2025, 1, 1, 0, 0, int(submit), 0, time.UTC).Format("2006-01-02T15:04:05")
		log = fmt.Appendf(log, "%d|batch|a%d|u%d|%s|%s|%s|COMPLETED|%d|%d|%dMc\n",
			i+1, j.user%30, j.user, at, clock(j.run), clock(j.limit), j.nodes, j.nodes*j.cores, 1000<<rng.IntN(3))
	}
	return log
}

const siteExperiment = `topology: {clusters: {hosts: {name: node, count: %d, cores: %d, memory: 128GiB, labels: {partition: batch}}}}
workload: {path: site.txt, jobs: submitted}
`

// slurm times the queue of that name against fifo, on an overloaded site.
func (b *bench) slurm() (table, error) {
	t := newTable("Each time is "+medianOf(b.runs)+".", "Priority", "Time", "`fifo`", "Times `fifo`")
	j := job{experiment: b.path("site.yaml"), tasks: siteJobs, flags: []string{"--jobs", "1"}}
	if err := os.WriteFile(b.path("site.txt"), siteLog(), 0o666); err != nil {
		return t, err
	}
	if err := os.WriteFile(j.experiment, fmt.Appendf(nil, siteExperiment, siteNodes, siteCores), 0o666); err != nil {
		return t, err
	}
	costs, err := b.medians(b.runs, j, j.with("scheduler.queue=slurm"),
		j.with("scheduler.queue={name: slurm, priority: multifactor, weights: {age: 1000, fair_share: 10000, size: 1000}}"))
	if err != nil {
		return t, err
	}
	for i, priority := range []string{"basic", "multifactor"} {
		own, fifo := costs[1+i].processor, costs[0].processor
		t.add(code(priority), seconds(own), seconds(fifo), ratio(own, fifo))
	}
	return t, nil
}
