# kubectl create secret generic brickpong --from-literal=database=postgres://USER:PASSWORD@HOST/NAME
# kubectl apply -f kubernetes.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: brickpong
spec:
  replicas: 3
  # A new pod is ready before an old one goes, so rooms always have somewhere to move.
  strategy:
    type: RollingUpdate
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  minReadySeconds: 5
  selector:
    matchLabels: { app: brickpong }
  template:
    metadata:
      labels: { app: brickpong }
    spec:
      terminationGracePeriodSeconds: 20
      # Or the Service below would put BRICKPONG_PORT and the like among the server's settings.
      enableServiceLinks: false
      automountServiceAccountToken: false
      containers:
        - name: brickpong
          image: registry.example.com/brickpong:0.2.0
          ports:
            - { name: http, containerPort: 8080 }
            - { name: datagrams, containerPort: 8080, protocol: UDP }
          env:
            # IPv4 and IPv6. On a kernel that was booted without IPv6, leave this out.
            - name: BRICKPONG_LISTEN
              value: '[::]:8080'
            - name: BRICKPONG_ADVERTISE
              valueFrom:
                fieldRef: { fieldPath: status.podIP }
            - name: BRICKPONG_DATABASE
              valueFrom:
                secretKeyRef: { name: brickpong, key: database }
            # The network of your ingress controller.
            - name: BRICKPONG_TRUSTED_PROXY
              value: 10.0.0.0/8
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 2
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          lifecycle:
            # The pod leaves the Service first, so that its players do not reconnect to it.
            preStop:
              exec: { command: [sleep, "5"] }
          # No CPU limit: throttling makes ticks late.
          resources:
            requests: { cpu: "1", memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
---
apiVersion: v1
kind: Service
metadata:
  name: brickpong
spec:
  selector: { app: brickpong }
  ports:
    - { name: http, port: 80, targetPort: http }
    # Only for one replica. Several need an address each; see README.md.
    - { name: datagrams, port: 8080, targetPort: datagrams, protocol: UDP }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: brickpong
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: brickpong }
