apiVersion: netbird.io/v1alpha1
kind: AccessPolicy
metadata: {name: ada}
spec:
  expiresAt: "2030-01-01T02:00:00Z"
  rules: [{from: [{person: Ada@example.com}], to: [{group: {name: devs}}], ports: [{port: 22}]}]
