{{- if .Values.alerts.enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: careen
  namespace: {{ quote .Release.Namespace }}
  labels: {{ merge (dict) .Values.alerts.labels (include "careen.labels" . | fromYaml) | toJson }}
spec:
  groups:
    - name: careen
      rules:
        {{- if .Values.features.drain.enabled }}
        - alert: CareenHasNoLeader
          expr: absent(careen_leader{lease="careen"} == 1)
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: No replica of Careen holds the Lease, so no maintenance advances.
            description: Look at the pods and the Lease named careen in the namespace {{ .Release.Namespace }}.
        {{- end }}
        - alert: CareenPollerNotReady
          expr: careen_poller_ready == 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: Careen cannot read the admission webhook configurations, and evicts nothing meanwhile.
            description: GET /api/v1/admission/poller shows the last error.
        - alert: CareenViewStale
          expr: careen_view_stale_seconds > 60
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: A watch of Careen's is down, and it evicts nothing meanwhile.
            description: Its log names the resource and the cause.
        - alert: CareenMaintenanceFailed
          expr: max(careen_maintenances{phase="Failed"}) > 0
          for: 1m
          labels: {severity: warning}
          annotations:
            summary: A maintenance has failed, and may be holding a node out of service.
            description: Find it with kubectl get maintenances; its status says what each node waited for.
        - alert: CareenNodeStuck
          expr: max(careen_maintenance_nodes_stuck) > 0
          for: 1m
          labels: {severity: warning}
          annotations:
            summary: A node of a maintenance has made no progress for too long.
            description: Find it with kubectl get maintenances; its condition Stuck says what is awaited and what to do.
        {{- if dig "runbooks" "enabled" false .Values.features }}
        - alert: CareenNotificationsUndelivered
          expr: min_over_time(careen_notifications_pending[15m]) > 0 and on (instance) rate(careen_notifications_total{outcome="failed"}[5m]) > 0
          labels: {severity: warning}
          annotations:
            summary: A runbook's receiver takes no notifications.
            description: The maintenance's NotificationFailed Event gives the cause.
        {{- end }}
        {{- if dig "triggers" "enabled" false .Values.features }}
        - alert: CareenTriggerStopped
          expr: max(careen_triggers_stopped) > 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: A trigger starts nothing, because it is invalid, held, or matches too many nodes.
            description: kubectl get triggers says which, and why.
        {{- end }}
        - alert: CareenNodesBlocked
          expr: max(careen_nodes_blocked) > 0
          for: 24h
          labels: {severity: info}
          annotations:
            summary: For a day, some nodes could not have been drained.
            description: GET /api/v1/drainability names them, with the reasons.
        - alert: CareenApiRequestsFailing
          expr: >-
            sum(rate(careen_api_requests_seconds_count{code!~"[234].."}[5m]))
            / sum(rate(careen_api_requests_seconds_count[5m])) > 0.1
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: Over a tenth of Careen's calls to the API server fail.
            description: Look at the API server's health, and at the network between them.
{{- end }}
