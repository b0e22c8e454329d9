# What do hosts of its own cost everybody else? Under `pools`, each task of the tenant "payments" has a
# host to itself, and takes one from the shared pool if none is free. The sweep raises its quota.
#   simctl run examples/pools/experiment.yaml
name: pools

topology:
  clusters:
    - name: main
      hosts: [{name: std, count: 12, cores: 4, memory: 16GiB}]

workload:
  generate:
    tasks: 2000
    load: 0.7
    duration: {distribution: exponential, mean: 30m}
    replicas: [1, 2, 3, 4]
    tenants: {names: [payments, search, reports], weights: [1, 2, 2]}

scheduler:
  queue: {name: pools, slots: 4}

sweep:
  tenants.payments.isolated_hosts: [3, 4, 8]
