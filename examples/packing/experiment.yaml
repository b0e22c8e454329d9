# Tasks that share GPUs arrive until they ask for 130% of them, and never leave. How many does each policy hand out?
#   simctl run examples/packing/experiment.yaml
#   simctl compare examples/packing/results/packing --baseline placement=BestFit --metric gpu_allocation_max
name: packing

topology:
  clusters:
    - name: main
      hosts:
        - {name: large, count: 30, cores: 96, memory: 768GiB, gpus: 8}
        - {name: small, count: 25, cores: 104, memory: 512GiB, gpus: 2}

workload:
  generate:
    tasks: 2000
    rate: 1/s
    gpus: {values: [0, 0.3, 0.45, 0.7, 1, 2], weights: [13, 10, 15, 12, 48, 2]}
    cores: {values: [4, 8, 12, 32], weights: [30, 25, 30, 15]}
    memory_per_core: 4GiB
  resample: {resource: gpus, share: 1.3}
  stay: true

scheduler: {backfill: greedy, max_wait: 0s}    # A task that does not fit is dropped.

seeds: 10
sweep:
  scheduler.placement: [BestFit, Random, DotProduct, GpuClustering, GpuPacking, GpuBestFit, FGD]
