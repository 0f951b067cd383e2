groups:
  - name: gemello
    rules:
      - alert: TwinUnreachable
        expr: up{job="gemello"} == 0 or gemello_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: The twin, or gemello serve, is not running.

      - alert: NodeFailedHealthCheck
        expr: max by (instance, node, reason) (gemello_node_unavailable{reason=~"health check:.*"})
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.node }} is drained by the {{ $labels.reason }}"

      - alert: NodesDown
        expr: slurm_nodes_down > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Nodes down: {{ $value }}."

      - alert: PartitionLosingNodes
        expr: slurm_partition_cpus_other / slurm_partition_cpus_total > 0.1
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value | humanizePercentage }} of {{ $labels.partition }} is down or drained."

      - alert: IdleWhileJobsWait
        expr: >-
          slurm_cpus_idle / slurm_cpus_total > 0.5
          and on (instance) gemello_jobs_pending{reason=~"Resources|Priority"} > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of the CPUs are idle, though jobs wait for their turn."

      - alert: JobWaitsTooLong
        expr: gemello_longest_wait_seconds > 3 * 86400
        labels: { severity: warning }
        annotations:
          summary: "A job has been eligible for {{ $value | humanizeDuration }}."

      - alert: PowerCapSlowsJobs
        expr: gemello_clock_ratio < 1
        for: 15m
        labels: { severity: info }
        annotations:
          summary: "The power cap holds the clocks to {{ $value | humanizePercentage }}."

      - alert: PowerAboveCap
        expr: gemello_power_watts > gemello_power_cap_watts
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "The machine draws {{ $value | humanize }}W, which is above its cap."
