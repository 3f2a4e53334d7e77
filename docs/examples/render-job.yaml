# Turntables of a folder as a Kubernetes indexed job. When it completes, run `meshkiln gather /data/out` on the volume,
# which names each model that failed. The image is that of meshkiln's Containerfile.
apiVersion: batch/v1
kind: Job
metadata:
  name: turntables
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 8
  podFailurePolicy:
    rules: # A bad call fails the same way on every try.
      - action: FailJob
        onExitCodes: { operator: In, values: [2] }
  backoffLimitPerIndex: 3
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: render
          image: your-image-with-meshkiln
          # The shard's manifest records a bad model, which would fail the same way on every try.
          command: [meshkiln, render, /data/assets, -o, /data/out/, --turntable, --gallery]
          args: [--shard, auto, --resume, --leave-failures-to-gather]
          env:
            - { name: MESHKILN_SHARD_COUNT, value: "8" } # The same as completions.
          resources:
            requests: { cpu: "4", memory: 2Gi }
            limits: { cpu: "4" } # meshkiln uses a thread for each.
          volumeMounts:
            - { name: data, mountPath: /data }
      volumes:
        - name: data
          persistentVolumeClaim: { claimName: assets } # ReadWriteMany.
