apiVersion: netbird.io/v1alpha1
kind: ReverseProxy
metadata: {name: apps}
spec:
  domain: apps.example.com
  tlsSecretRef: {name: apps-tls}
