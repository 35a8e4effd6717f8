# Drains a node on which node-problem-detector has reported a deadlock for two minutes, and keeps it out until a person
# approves its return. If more than two nodes report one, the cause is likely a common one, and none is drained.
apiVersion: careen.dev/v1
kind: Runbook
metadata:
  name: hold-for-repair
spec:
  drained:
    - name: repaired
      approval: {message: "Repair or reboot the node first."}
    - name: recovered
      condition:
        cel: object.status.conditions.all(c, c.type != 'KernelDeadlock' || c.status == 'False')
---
apiVersion: careen.dev/v1
kind: Trigger
metadata:
  name: kernel-deadlock
spec:
  when:
    condition: {type: KernelDeadlock, status: "True"}
    for: 2m
  maxMatching: 2
  maintenance:
    runbook: hold-for-repair
    surge: true
    stuckAfter: 4h
