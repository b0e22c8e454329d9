# A batch tenant floods the cluster. Under fifo, the lab's few tasks wait behind its backlog. Under guarantees,
# they start at once while the lab is within its guarantee, and the batch tenant pays in preemptions.
#
#   simctl run examples/guarantees/experiment.yaml
#
# The tenants table has each tenant's waits and preemptions.
name: guarantees
topology:
  clusters:
    - name: main
      hosts:
        - {name: std, count: 8, cores: 16, memory: 64GiB}
workload:
  generate:
    tasks: 2000
    load: 1.1
    duration: {distribution: lognormal, median: 30m, sigma: 0.5}
    cores: 4
    memory: 8GiB
    tenants: {names: [batch, lab], weights: [9, 1]}
tenants:
  lab: {guarantee: {cores: 48, memory: 96GiB}}
sweep:
  scheduler.queue: [fifo, guarantees]
