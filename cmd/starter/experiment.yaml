# Run this with `simctl run experiment.yaml`. Only topology and workload are required.
# Paths are relative to this file, and results go to results/<name> beside it.
name: first

# The hosts. This may also be the path of a file: `topology: topology.yaml`.
topology:
  clusters:
    - name: main
      carbon: 300                 # g/kWh, or the path of a trace
      hosts:
        - name: std               # its hosts are std-0, std-1, ...
          count: 6
          cores: 16
          memory: 64GiB
          per_rack: 3             # its racks are std-r0 and std-r1
          power: {model: linear, idle: 100W, max: 320W}
        - name: gpu
          count: 2
          cores: 32
          memory: 256GiB
          gpus: 4
          power: {model: sqrt, idle: 200W, max: 600W}

# The tasks: CSV or Parquet with the columns submit, duration and cores, or an OpenDC trace folder.
# trace.csv is made up, to get you started.
workload: trace.csv

# `simctl policies` lists the presets, filters, weighers and queues.
scheduler:
  placement: Mem                  # spreads tasks out; try BestFit, which packs them
  # placement:                    # or build your own:
  #   filters: [{name: VCpu, ratio: 2}]
  #   weighers: [{name: Ram, multiplier: 1}, {name: VCpu, multiplier: -0.5}]
  queue: fifo                     # or priority, fairshare, drf and others: simctl policies
  # backfill: easy                # lets later tasks pass one that does not fit, unless they would delay it

# A task whose host goes down loses its work and returns to the queue.
failures:
  - {at: 4h, duration: 30m, rack: std-r0}
  - {mtbf: 10d, mttr: 2h}         # each host on its own, at random

output:
  interval: 5m                    # between samples
  tables: [tasks, attempts, hosts, outages, tenants, cluster_samples]    # host_samples and tenant_samples on request
