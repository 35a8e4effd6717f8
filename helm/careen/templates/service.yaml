{{- $scheme := include "careen.scheme" . -}}
apiVersion: v1
kind: Service
metadata:
  {{- include "careen.metadata" (list . "careen") | nindent 2 }}
  {{- with .Values.service.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "careen.selector" . | nindent 4 }}
  ports:
    - name: {{ $scheme }}
      appProtocol: {{ $scheme }}
      port: {{ int .Values.service.port }}
      targetPort: {{ $scheme }}
