{{- if .Values.podDisruptionBudget.enabled -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "careen.metadata" (list . "careen") | nindent 2 }}
spec:
  # With these two, neither a lone replica nor a broken one ever blocks a drain.
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "careen.selector" . | nindent 6 }}
{{- end }}
