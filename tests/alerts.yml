# For `promtool test rules`: each rule of docs/deploy/alerts.yml fires for the server `bad`, and none for `good`.
rule_files: [../docs/deploy/alerts.yml]
evaluation_interval: 2m
tests:
  - interval: 2m
    input_series:
      - { series: 'up{job="brickpong",instance="good"}', values: 1x900 }
      - { series: 'up{job="brickpong",instance="bad"}', values: 0x900 }
      - { series: 'process_start_time_seconds{job="brickpong",instance="good"}', values: 0x897 5x2 }
      - { series: 'process_start_time_seconds{job="brickpong",instance="bad"}', values: 0+120x900 }
      - { series: 'brickpong_store_up{instance="good"}', values: 1x899 0 }
      - { series: 'brickpong_store_up{instance="bad"}', values: 0x900 }
      - { series: 'brickpong_store_dropped_matches_total{instance="good"}', values: 3x900 }
      - { series: 'brickpong_store_dropped_matches_total{instance="bad"}', values: 0x898 1 1 }
      - { series: 'brickpong_tick_lateness_seconds_bucket{instance="good",le="0.002"}', values: 0+95x900 }
      - { series: 'brickpong_tick_lateness_seconds_bucket{instance="good",le="+Inf"}', values: 0+100x900 }
      - { series: 'brickpong_tick_lateness_seconds_bucket{instance="bad",le="0.016"}', values: 0+50x900 }
      - { series: 'brickpong_tick_lateness_seconds_bucket{instance="bad",le="0.032"}', values: 0+100x900 }
      - { series: 'brickpong_tick_lateness_seconds_bucket{instance="bad",le="+Inf"}', values: 0+100x900 }
      - { series: 'brickpong_http_requests_total{instance="good",code="404"}', values: 0+100x900 }
      - { series: 'brickpong_http_requests_total{instance="good",code="503"}', values: 0+1x900 }
      - { series: 'brickpong_http_requests_total{instance="bad",code="200"}', values: 0+100x900 }
      - { series: 'brickpong_http_requests_total{instance="bad",code="503"}', values: 0+10x900 }
      - { series: 'brickpong_certificate_expiry_timestamp_seconds{instance="good"}', values: 2000000x900 }
      - { series: 'brickpong_certificate_expiry_timestamp_seconds{instance="bad"}', values: 600000x900 }
      - { series: 'brickpong_https{instance="good"}', values: 1x900 }
      - { series: 'brickpong_https{instance="bad"}', values: 1x900 }
      - { series: 'brickpong_https{instance="plain",job="good"}', values: 0x900 }
      - { series: 'brickpong_certificate_expiry_timestamp_seconds{instance="plain",job="good"}', values: 0x900 }
      - { series: 'brickpong_certificate_order_failures_total{instance="good"}', values: 0x890 1x9 }
      - { series: 'brickpong_certificate_order_failures_total{instance="bad"}', values: 0x890 3x9 }
      - { series: 'brickpong_backup_timestamp_seconds{instance="good"}', values: 20000x900 }
      - { series: 'brickpong_backup_timestamp_seconds{instance="bad"}', values: 0x900 }
      - { series: 'brickpong_waiting_reports{job="good"}', values: 1x500 0x20 1x378 }
      - { series: 'brickpong_waiting_reports{job="bad"}', values: 1x500 stale 1x398 }
    promql_expr_test:
      - eval_time: 30h
        expr: count(ALERTS{alertstate="firing",instance="bad"} or ALERTS{alertstate="firing",job="bad"})
        exp_samples: [{ value: 10 }]
      - eval_time: 30h
        expr: ALERTS{alertstate="firing",instance="good"} or ALERTS{alertstate="firing",job="good"}
        exp_samples: []
