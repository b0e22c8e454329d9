name: gpus
topology: {clusters: [{hosts: [{name: n, count: 50, cores: 64, memory: 256GiB, gpus: 8}]}]}
workload:
  generate:
    tasks: 3000
    load: 1.5
    duration: {distribution: lognormal, median: 30m, sigma: 1}
    cores: [2, 4, 8, 16]
    memory: {distribution: uniform, min: 1GiB, max: 64GiB}
    gpus: [1, 1, 2, 4, 8]
    replicas: {values: [1, 2, 4], weights: [6, 2, 1]}
