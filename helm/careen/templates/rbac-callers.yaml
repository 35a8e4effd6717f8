{{- /* Roles for those who call Careen. It shows a caller only what that caller could list with kubectl. */}}
{{- define "careen.callerRules" -}}
viewer:
  - {apiGroups: [careen.dev], resources: [maintenances, runbooks, triggers], verbs: [get, list, watch]}
  - apiGroups: [""]
    resources: [nodes, pods, namespaces, services, persistentvolumeclaims, resourcequotas, limitranges, serviceaccounts]
    verbs: [get, list]
  - {apiGroups: [apps], resources: [replicasets, deployments, statefulsets, daemonsets], verbs: [list]}
  - {apiGroups: [batch], resources: [jobs, cronjobs], verbs: [list]}
  - {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list]}
  - {apiGroups: [scheduling.k8s.io], resources: [priorityclasses], verbs: [list]}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    verbs: [list]
operator:
  - {apiGroups: [careen.dev], resources: [maintenances], verbs: [create, patch, update, delete]}
runbookUser:
  - {apiGroups: [careen.dev], resources: [runbooks], verbs: [use]}
metrics:
  - {nonResourceURLs: [/actuator/prometheus], verbs: [get]}
{{- end }}

{{- $rules := include "careen.callerRules" . | fromYaml }}
{{- $scraper := dict "kind" "ServiceAccount" "name" "careen-metrics" "namespace" .Release.Namespace }}
{{- include "careen.clusterRole" (list . "careen-viewer" $rules.viewer .Values.access.viewers) }}
{{- include "careen.clusterRole" (list . "careen-operator" (concat $rules.viewer $rules.operator) .Values.access.operators) }}
{{- if dig "runbooks" "enabled" false .Values.features }}
{{- include "careen.clusterRole" (list . "careen-runbook-user" $rules.runbookUser .Values.access.runbookUsers) }}
{{- end }}
{{- include "careen.clusterRole" (list . "careen-metrics" $rules.metrics (.Values.serviceMonitor.enabled | ternary (list $scraper) (list))) }}
