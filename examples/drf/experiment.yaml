# One tenant submits most of the work on a cluster that is asked for more than it has.
# Under fifo everybody waits behind it. Under drf the two small tenants hardly wait,
# and the large one pays with preemptions and longer worst waits: see the table `tenants`.
#
#   simctl run examples/drf/experiment.yaml
name: drf
topology:
  clusters:
    - name: main
      hosts:
        - {name: node, count: 8, cores: 32, memory: 128GiB}
workload:
  generate:
    tasks: 2000
    load: 1.2
    duration: {distribution: lognormal, median: 30m, sigma: 1}
    cores: [1, 2, 4, 8]
    memory_per_core: [2GiB, 4GiB]
    tenants: {names: [physics, biology, students], weights: [8, 1, 1]}  # who submits how much
tenants:
  physics: {weight: 2}  # its fair share is twice another's
scheduler:
  period: 10s
sweep:
  scheduler.queue: [fifo, drf]
