apiVersion: v2
name: careen
description: Takes Kubernetes nodes out of service over HTTP, without surprises
type: application
version: 0.1.0
appVersion: 0.1.0
# The chart's admission policies need ValidatingAdmissionPolicy v1.
kubeVersion: ">=1.30.0-0"
keywords: [drain, cordon, maintenance]
