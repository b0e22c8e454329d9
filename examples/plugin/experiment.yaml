# go run ./examples/plugin run examples/plugin/experiment.yaml
name: plugin
topology:
  clusters:
    - name: main
      hosts:
        - {name: flaky, cores: 8, memory: 64GiB}    # Ram alone would always take this one
        - {name: steady, cores: 8, memory: 32GiB}
workload: trace.csv
scheduler:
  placement:
    weighers:
      - {name: AvoidFailed, window: 2h, multiplier: 2}
      - Ram
failures:
  - {at: 30m, duration: 10m, hosts: [flaky-0]}
