# One task in ten is urgent. Preemption starts those at once; checkpoints bound the work that it costs the others.
#   simctl run examples/priority/experiment.yaml
#   simctl compare examples/priority/results/priority --metric preemptions,lost_core_hours,makespan_s
name: priority

topology:
  clusters:
    - name: main
      hosts: [{name: node, count: 10, cores: 32, memory: 128GiB}]

workload:
  generate:
    tasks: 2000
    load: 0.9
    cores: [2, 4, 8, 16]
    priority: {values: [0, 100], weights: [9, 1]}
    duration: {distribution: lognormal, median: 1h, sigma: 1}

scheduler: {queue: priority, backfill: greedy}

seeds: 5
sweep:
  policy:
    waiting: {scheduler.preemption: false}
    preempting: {scheduler.preemption: true}
    checkpointing: {scheduler.preemption: true, checkpoint: {interval: 20m, duration: 20s}}
