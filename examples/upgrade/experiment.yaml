# Sixteen hosts of old GPUs keep tasks waiting too long. Replace half of them, or add more of the same?
# `simctl run` shows today's cluster, and that with eight new hosts beside it. This finds how many old hosts each needs:
#
#   simctl size examples/upgrade/experiment.yaml --vary topology.clusters.hosts.old.count=1..40 --target 'wait_p95_s<=30m'
#
# With no new hosts, the answer less 16 is how many to add. With eight, an answer of 8 or less says that replacing half will do.
name: upgrade

topology:
  clusters:
    - name: main
      hosts:
        - {name: old, count: 16, cores: 32, memory: 256GiB, gpus: 4, labels: {model: old}, gpu_power: {idle: 30W, max: 250W}}
        - {name: new, count: 8, cores: 32, memory: 256GiB, gpus: 4, labels: {model: new}, gpu_power: {idle: 50W, max: 400W}}

workload:
  generate:
    tasks: 2000
    rate: 11/h
    duration: {distribution: exponential, mean: 2h}   # on the old GPUs
    cores: 4
    gpus: 1
    replicas: [1, 1, 2, 2, 4, 8]
    tenants: {names: [vision, language, ranking], weights: [2, 2, 1]}

# The paces are made up. If all tasks gain alike, `pace: 2.5` on the new hosts takes the place of the table.
pace: {path: paces.csv, column: tenant, across_hosts: 0.9}

scheduler:
  placement: {name: Fastest, locality: prefer}
  backfill: easy

seeds: 3
sweep:
  topology.clusters.hosts.new.count: [0, 8]
