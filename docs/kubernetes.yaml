# kith-cluster on Kubernetes: workers as a Deployment, and one fit as a Job.
# docs/cluster.md says what to fill in, and what of this has been run.
apiVersion: v1
kind: ConfigMap
metadata:
  name: kith
data:
  TEMPORAL_ADDRESS: temporal-frontend.temporal:7233
  TEMPORAL_NAMESPACE: graphs
  TMPDIR: /scratch
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kith-worker
spec:
  replicas: 8
  selector:
    matchLabels: {app: kith-worker}
  template:
    metadata:
      labels: {app: kith-worker}
    spec:
      containers:
        - name: worker
          image: kith-cluster
          command: [kith-cluster, worker, --threads=8]
          envFrom:
            - configMapRef: {name: kith}
            - secretRef: {name: kith-s3}
          resources:
            requests: {cpu: "8", memory: 16Gi}
            limits: {memory: 16Gi}
          volumeMounts:
            - {name: scratch, mountPath: /scratch}
      volumes:
        - name: scratch
          emptyDir: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: kith-fit
spec:
  # The volume keeps model.kith.checkpoints, so each new pod goes on from the last round.
  backoffLimit: 4
  podReplacementPolicy: Failed
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: fit
          image: kith-cluster
          command: [kith-cluster, fit, /graphs/data, "--store=s3://bucket/kith?region=eu-west-1", --workers=8, --wait=10m, --output=/graphs/model.kith]
          envFrom:
            - configMapRef: {name: kith}
            - secretRef: {name: kith-s3}
          resources:
            requests: {cpu: "8", memory: 64Gi}
            limits: {memory: 64Gi}
          volumeMounts:
            - {name: graphs, mountPath: /graphs}
            - {name: scratch, mountPath: /scratch}
      volumes:
        - name: graphs
          persistentVolumeClaim: {claimName: kith-graphs}
        - name: scratch
          emptyDir: {}
