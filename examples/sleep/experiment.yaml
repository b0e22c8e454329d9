# Packing tightly leaves hosts empty, and an empty host can sleep: how much money does that save, and what does waking add to the waits?
#   simctl run examples/sleep/experiment.yaml
#   simctl compare examples/sleep/results/sleep --baseline placement=Mem --baseline sleep=never --metric cost,total_cost,wait_mean_s,wait_p95_s
name: sleep

topology:
  clusters:
    - name: main
      pue: 1.3
      price: {daily: {"07:00": 0.30, "23:00": 0.15}}
      hosts:
        - name: node
          count: 24
          cores: 32
          memory: 128GiB
          power: {idle: 150W, max: 450W}
          purchase: {price: 6000, lifetime: 5y}

workload:
  generate:
    span: 6d
    load: 0.3
    cores: [2, 4, 8, 16]
    memory: [4GiB, 8GiB, 16GiB]
    duration: {distribution: lognormal, median: 90m, sigma: 0.7}
  start: 2024-06-03T00:00:00Z

# Idle hosts cost too, so every run is metered over the same span, in which all its tasks end.
until: 7d

seeds: 3
sweep:
  scheduler.placement: [Mem, BestFit]
  topology.clusters.hosts.sleep:
    never: none
    after_10m: {after: 10m, power: 10W, wake: 2m}
    two_spare: {after: 10m, power: 10W, wake: 2m, spare: 2}
