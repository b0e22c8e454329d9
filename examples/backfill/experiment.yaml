# Parallel jobs on a busy cluster: what do the order of the queue and backfilling do to waits?
#   simctl run examples/backfill/experiment.yaml
#   simctl compare examples/backfill/results/backfill --baseline backfill=none --metric wait_mean_s,wait_max_s
name: backfill

topology:
  clusters:
    - name: main
      hosts: [{name: node, count: 32, cores: 16, memory: 64GiB}]

workload:
  generate:
    tasks: 2000
    load: 0.8
    cores: 16
    replicas: {values: [1, 2, 4, 8, 24], weights: [50, 20, 15, 10, 5]}
    duration: {distribution: lognormal, median: 40m, sigma: 1.2}

seeds: 5
sweep:
  scheduler.queue: [fifo, shortest]
  scheduler.backfill: [none, greedy, easy]
