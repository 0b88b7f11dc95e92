apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: valkey
spec:
  serviceName: valkey
  selector:
    matchLabels: {app: valkey}
  template:
    metadata:
      labels: {app: valkey}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: valkey
          image: valkey/valkey:8-alpine
          args: [valkey-server, --maxmemory, 256mb, --appendonly, "yes"] # a rotated refresh token must survive a restart
          ports:
            - {name: valkey, containerPort: 6379}
          readinessProbe:
            exec:
              command: [valkey-cli, ping]
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 1Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: valkey
spec:
  clusterIP: None
  selector: {app: valkey}
  ports:
    - {name: valkey, port: 6379}
---
# Valkey holds results and tokens and has no password here, so only the replicas may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: valkey
spec:
  podSelector:
    matchLabels: {app: valkey}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: hookcard}
      ports:
        - port: 6379
