# Holds those who write a Maintenance with kubectl to the rules that the HTTP API applies.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: careen-maintenances
  labels:
    {{- include "careen.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [careen.dev], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [maintenances]}
  variables:
    - name: caller
      expression: object.metadata.?annotations[?'careen.dev/requested-by'].orValue('')
  validations:
    - expression: request.operation != 'CREATE' || variables.caller in ['', request.userInfo.username]
      messageExpression: "'the annotation careen.dev/requested-by must be absent, or your own name: ' + request.userInfo.username"
      reason: Forbidden
    - expression: >-
        request.operation != 'UPDATE'
        || variables.caller == oldObject.metadata.?annotations[?'careen.dev/requested-by'].orValue('')
      message: the annotation careen.dev/requested-by cannot be changed
      reason: Forbidden
    {{- range list "deleteAfter" "gracePeriodSeconds" }}
    - expression: >-
        !has(object.spec.{{ . }})
        || (request.operation == 'UPDATE' && oldObject.spec.?{{ . }} == object.spec.?{{ . }})
        || authorizer.group('').resource('pods').check('delete').allowed()
      message: spec.{{ . }} needs your own right to delete pods in all namespaces
      reason: Forbidden
    {{- end }}
{{ include "careen.enforce" (list . "careen-maintenances") }}
