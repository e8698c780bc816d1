# A load test in four shards, which start together three minutes from now. Aim it only at a server of your own.
#
# kubectl create configmap brickpong-load --from-file=scenario.toml=saturday.toml --from-literal=start=$(($(date +%s) + 180))
# kubectl apply -f load-job.yaml
# kubectl wait --for=condition=complete --timeout=3h job/brickpong-load
# for pod in $(kubectl get pods -l job-name=brickpong-load -o name); do
#   kubectl logs $pod | sed -n '/^{$/,/^}$/p' > shard-${pod#pod/}.json
# done
# brickpong report shard-*.json --html report.html
# kubectl delete job/brickpong-load configmap/brickpong-load
apiVersion: batch/v1
kind: Job
metadata:
  name: brickpong-load
spec:
  completionMode: Indexed
  # Change these two together with SHARDS below.
  completions: 4
  parallelism: 4
  # A shard that ran again would run alone.
  backoffLimit: 0
  template:
    metadata:
      labels: { app: brickpong-load }
    spec:
      restartPolicy: Never
      enableServiceLinks: false
      automountServiceAccountToken: false
      # A tester that shares a machine with a server takes its CPU.
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchExpressions:
                    - { key: app, operator: In, values: [brickpong, brickpong-load] }
      containers:
        - name: load
          image: registry.example.com/brickpong:0.2.0
          command: [sh, -c]
          # Kubernetes counts from 0, and --shard from 1. The report is printed last, so that no line of progress falls
          # inside it. A shard that wrote one succeeds whatever its verdict, or the Job would stop the others.
          args:
            - |
              brickpong load "$URL" --scenario /plan/scenario.toml --start-at "`cat /plan/start`" \
                --shard "`expr $JOB_COMPLETION_INDEX + 1`/$SHARDS" --json /reports/shard.json 2>&1
              cat /reports/shard.json
          env:
            - { name: URL, value: "http://brickpong" }
            - { name: SHARDS, value: "4" }
          volumeMounts:
            - { name: plan, mountPath: /plan }
            - { name: reports, mountPath: /reports }
          # No CPU limit: a tester that is throttled measures itself.
          resources:
            requests: { cpu: "2", memory: 1Gi }
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
      volumes:
        - { name: plan, configMap: { name: brickpong-load } }
        - { name: reports, emptyDir: {} }
