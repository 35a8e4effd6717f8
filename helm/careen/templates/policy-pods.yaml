# RBAC's right to patch a pod would also swap its image. This confines Careen's to what its features need.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: careen-pods
  labels:
    {{- include "careen.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [pods, pods/status]}
  matchConditions:
    - name: by-careen
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:careen'
  variables:
    - {name: labels, expression: "object.metadata.?labels.orValue({})"}
    - {name: oldLabels, expression: "oldObject.metadata.?labels.orValue({})"}
    - {name: annotations, expression: "object.metadata.?annotations.orValue({})"}
    - {name: oldAnnotations, expression: "oldObject.metadata.?annotations.orValue({})"}
    - {name: finalizers, expression: "object.metadata.?finalizers.orValue([])"}
    - {name: oldFinalizers, expression: "oldObject.metadata.?finalizers.orValue([])"}
    - {name: owners, expression: "object.metadata.?ownerReferences.orValue([])"}
    - {name: oldOwners, expression: "oldObject.metadata.?ownerReferences.orValue([])"}
  validations:
    - expression: object.spec == oldObject.spec
      message: Careen may not change a pod's spec
      reason: Forbidden
    - expression: >-
        [variables.labels, variables.oldLabels].all(labels, labels.all(key,
          key == 'pod-template-hash' || variables.labels[?key] == variables.oldLabels[?key]))
      message: Careen may change no label of a pod but pod-template-hash
      reason: Forbidden
    - expression: >-
        [variables.annotations, variables.oldAnnotations].all(annotations, annotations.all(key,
          key.startsWith('careen.dev/') || variables.annotations[?key] == variables.oldAnnotations[?key]))
      message: Careen may change no annotation of a pod but those under careen.dev/
      reason: Forbidden
    - expression: >-
        variables.owners == variables.oldOwners
        || (size(variables.oldOwners) == 0 && size(variables.owners) == 1 && variables.owners[0].kind == 'ReplicaSet'
          && !('pod-template-hash' in variables.oldLabels)
          && variables.oldAnnotations[?'careen.dev/surge'].orValue('').contains('"uid":"' + variables.owners[0].uid + '"'))
      message: Careen may not change a pod's owners, except to give a surged pod back to its ReplicaSet
      reason: Forbidden
    - expression: >-
        variables.finalizers == variables.oldFinalizers
        {{- if .Values.features.jobs.enabled }}
        || variables.finalizers == variables.oldFinalizers.filter(name, name != 'batch.kubernetes.io/job-tracking')
        {{- end }}
      message: Careen may not change this finalizer of a pod
      reason: Forbidden
{{ include "careen.enforce" (list . "careen-pods") }}
