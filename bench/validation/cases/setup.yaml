# M/M/1 with setup times: one server at a load of 0.4, which sleeps at once or after two idle minutes.
topology:
  clusters:
    hosts:
      name: server
      cores: 1
      memory: 1GiB
      power: {model: linear, idle: 100W, max: 300W}
      sleep: {after: 0s, power: 10W, wake: 90s, wake_power: 200W}
workload:
  generate: {tasks: 50000, rate: 24/h, duration: {distribution: exponential, mean: 1m}}
output: {tables: []}
seeds: 30
sweep:
  topology.clusters.hosts.sleep.after: [0s, 2m]
