# Alert rules for Prometheus. Name this file in `rule_files`, and call the scrape job `brickpong`.
groups:
  - name: brickpong
    rules:
      - alert: BrickpongDown
        expr: up{job="brickpong"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} does not answer.'

      - alert: BrickpongRestarting
        expr: changes(process_start_time_seconds{job="brickpong"}[15m]) > 3
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} keeps restarting. Its log says why.'

      - alert: BrickpongDatabaseFailing
        expr: brickpong_store_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} cannot write to its database. Play goes on, but results wait in memory.'

      - alert: BrickpongMatchesDropped
        expr: increase(brickpong_store_dropped_matches_total[15m]) > 0
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} has given up storing finished matches.'

      # Half of the time between two batches.
      - alert: BrickpongTicksLate
        expr: histogram_quantile(0.9, rate(brickpong_tick_lateness_seconds_bucket[5m])) > 0.016
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: 'Matches on {{ $labels.instance }} stutter. It needs more cores, or another node.'

      - alert: BrickpongHttpErrors
        expr: |
          sum without (code) (rate(brickpong_http_requests_total{code=~"5.."}[5m]))
            > 0.05 * sum without (code) (rate(brickpong_http_requests_total[5m]))
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} fails over 5% of its requests, or has been left drained.'

      - alert: BrickpongCertificateExpiring
        expr: brickpong_certificate_expiry_timestamp_seconds - time() < 7 * 86400 and brickpong_https == 1
        for: 15m
        labels: { severity: critical }
        annotations:
          summary: 'The certificate of {{ $labels.instance }} is missing, or ends within a week.'

      - alert: BrickpongCertificateOrdersFailing
        expr: increase(brickpong_certificate_order_failures_total[1d]) > 2
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} cannot get a certificate. The console says why.'

      - alert: BrickpongBackupOld
        expr: time() - brickpong_backup_timestamp_seconds > 26 * 3600
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} has missed its daily backup. The console says why.'

      # The metric has gaps while the database is slow.
      - alert: BrickpongReportsWaiting
        expr: max without (instance) (last_over_time(brickpong_waiting_reports[15m])) > 0
        for: 1d
        labels: { severity: info }
        annotations:
          summary: 'Reports by players have been waiting in the console for a day.'
