# In place of kured: each night, reboots the nodes that have /run/reboot-required, one at a time.
# The others are looked at, and keep their pods.
apiVersion: careen.dev/v1
kind: Runbook
metadata:
  name: reboot-if-required
spec:
  before:
    - name: required
      job:
        image: busybox:1.37
        command: [test, -e, /host/run/reboot-required]
        hostRoot: true
        skipNodeOnExitCodes: [1]
      timeout: 5m
  drained:
    - name: reboot
      reboot: {}
  after:
    - name: settle
      delay: 1m
---
apiVersion: careen.dev/v1
kind: Trigger
metadata:
  name: nightly-reboots
spec:
  labelSelector: kubernetes.io/os=linux
  when: {schedule: "0 2 * * *", timeZone: UTC}
  maintenance:
    runbook: reboot-if-required
    reason: reboot required
    surge: true
    window: {start: "02:00", end: "06:00", timeZone: UTC}
    expireAfter: 168h
