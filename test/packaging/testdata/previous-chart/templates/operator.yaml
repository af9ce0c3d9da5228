apiVersion: apps/v1
kind: Deployment
metadata:
  name: netbird-operator
spec:
  selector:
    matchLabels: {app: previous}
  template:
    metadata:
      labels: {app: previous}
    spec:
      containers:
        - {name: manager, image: previous}
---
# It has no rules, so the API server never calls it.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: previous-pod-webhook
webhooks:
  - name: pods.netbird.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      service: {name: webhook, namespace: {{ quote .Release.Namespace }}}
