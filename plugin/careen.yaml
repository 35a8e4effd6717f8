# The Krew manifest. plugin/package fills in the three placeholders.
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: careen
spec:
  version: "v@VERSION@"
  shortDescription: See what a node drain would break, then run it
  description: |
    plan, check and what-if say what draining, removing or losing nodes would
    break. They need only a kubeconfig that can list, or a file.

    drain, status, release and cancel run durable drains through the Kubernetes
    API, in a cluster where Careen is installed.
  caveats: |
    This plugin needs Java 17 or newer, on PATH or in JAVA_HOME.

    For completion, copy kubectl_complete-careen from the plugin's folder under
    ~/.krew/store/careen to a folder on PATH.
  platforms:
    - selector:
        matchExpressions:
          - {key: os, operator: In, values: [linux, darwin]}
      uri: "@URI@"
      sha256: "@SHA256@"
      bin: kubectl-careen
