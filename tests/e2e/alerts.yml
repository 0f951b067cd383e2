# For `promtool test rules`. The twin is well for an hour; in the next, all goes wrong.
rule_files:
  - ../../examples/monitoring/alerts.yml

tests:
  - interval: 1m
    input_series:
      - { series: gemello_up, values: 1x59 0x60 }
      - { series: 'gemello_node_unavailable{node="n1", reason="fan"}', values: 1x120 }
      - { series: 'gemello_node_unavailable{node="n2", reason="health check: too hot"}', values: _x60 1x60 }
      - { series: slurm_nodes_down, values: 0x59 2x60 }
      - { series: 'slurm_partition_cpus_other{partition="p"}', values: 5x59 20x60 }
      - { series: 'slurm_partition_cpus_total{partition="p"}', values: 100x120 }
      - { series: slurm_cpus_idle, values: 70x120 }
      - { series: slurm_cpus_total, values: 100x120 }
      - { series: 'gemello_jobs_pending{reason="JobHeldUser"}', values: 3x120 }
      - { series: 'gemello_jobs_pending{reason="Resources"}', values: _x60 1x60 }
      - { series: gemello_longest_wait_seconds, values: 3600x59 345600x60 }
      - { series: gemello_clock_ratio, values: 1x59 0.8x60 }
      - { series: gemello_power_watts, values: 1000x59 1200x60 }
      - { series: gemello_power_cap_watts, values: 1000x120 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 59m, exp_samples: [] }
      - expr: count(ALERTS{alertstate="firing"})
        eval_time: 110m
        exp_samples: [{ labels: "{}", value: 8 }]
    alert_rule_test:
      - alertname: NodeFailedHealthCheck
        eval_time: 61m
        exp_alerts:
          - exp_labels: { severity: warning, node: n2, reason: "health check: too hot" }
            exp_annotations: { summary: "n2 is drained by the health check: too hot" }
