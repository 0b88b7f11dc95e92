apiVersion: apps/v1
kind: Deployment
metadata:
  name: hookcard
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  selector:
    matchLabels: {app: hookcard}
  template:
    metadata:
      labels: {app: hookcard}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9090"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # they would set HOOKCARD_* variables
      terminationGracePeriodSeconds: 75 # calls in flight finish first
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: hookcard
          image: hookcard
          args: [serve, /cards, --http, "0.0.0.0:8080", --stateless, --redis, "redis://valkey:6379", --metrics, "0.0.0.0:9090", --log-format, json]
          env:
            - name: HOOKCARD_TOKEN
              valueFrom:
                secretKeyRef: {name: hookcard, key: client_token}
          ports:
            - {name: http, containerPort: 8080}
            - {name: metrics, containerPort: 9090}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
          lifecycle:
            preStop:
              sleep: {seconds: 5} # until the Service has stopped sending calls here
          resources:
            requests: {cpu: 100m, memory: 64Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts: # whole folders: a subPath is never updated
            - {name: cards, mountPath: /cards, readOnly: true}
            - {name: secrets, mountPath: /secrets, readOnly: true}
            - {name: state, mountPath: /state}
      volumes:
        - name: cards
          configMap: {name: hookcard-cards}
        - name: secrets
          secret:
            secretName: hookcard
            items: [{key: shop_token, path: shop_token}]
        - name: state
          emptyDir: {sizeLimit: 100Mi}
---
apiVersion: v1
kind: Service
metadata:
  name: hookcard
spec:
  selector: {app: hookcard}
  ports:
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: hookcard
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: hookcard}
