# Turntables of a folder as a Kubernetes indexed job. When it completes, run `meshkiln gather /data/out` on the volume.
apiVersion: batch/v1
kind: Job
metadata:
  name: turntables
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 8
  podFailurePolicy:
    rules: # A bad model or a bad call fails the same way on every try.
      - action: FailIndex
        onExitCodes: { operator: In, values: [1, 2] }
  backoffLimitPerIndex: 3
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: render
          image: your-image-with-meshkiln
          command: [meshkiln, render, /data/assets, -o, /data/out/, --turntable, --gallery]
          args: [--shard, auto, --resume, --threads, "4"]
          env:
            - { name: MESHKILN_SHARD_COUNT, value: "8" } # The same as completions.
          resources:
            requests: { cpu: "4", memory: 2Gi }
          volumeMounts:
            - { name: data, mountPath: /data }
      volumes:
        - name: data
          persistentVolumeClaim: { claimName: assets } # ReadWriteMany.
