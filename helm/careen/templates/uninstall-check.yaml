# Without Careen, nothing would release the nodes that a maintenance holds.
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "careen.metadata" (list . "careen-refuses-while-maintenances-remain") | nindent 2 }}
  annotations:
    helm.sh/hook: pre-delete
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 0
  activeDeadlineSeconds: 240
  ttlSecondsAfterFinished: 3600
  template:
    metadata:
      labels:
        {{- merge (dict "app.kubernetes.io/component" "uninstall-check") .Values.podLabels (include "careen.labels" . | fromYaml) | toYaml | nindent 8 }}
    spec:
      {{- include "careen.pod" . | nindent 6 }}
      restartPolicy: Never
      containers:
        - name: check
          {{- include "careen.container" . | nindent 10 }}
          args: [check-uninstall]
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}
