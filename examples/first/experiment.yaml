# A day of made-up tasks on 14 hosts, some of which fail.
name: first

topology:
  clusters:
    - name: main
      carbon: 300                 # g/kWh
      hosts:
        - name: std
          count: 10
          cores: 16
          memory: 64GiB
          per_rack: 5
          power: {model: linear, idle: 90W, max: 280W}
        - name: bigmem
          count: 2
          cores: 32
          memory: 512GiB
          power: {model: sqrt, idle: 160W, max: 480W}
        - name: gpu
          count: 2
          cores: 32
          memory: 256GiB
          gpus: 4
          power: {model: linear, idle: 250W, max: 700W}

workload: trace.csv

scheduler: BestFit                # try Mem, which spreads tasks out; `simctl policies` lists the rest

failures:
  - {at: 11h, duration: 45m, rack: std-r0}
  - {mtbf: 7d, mttr: 1h}          # each host on its own, at random
