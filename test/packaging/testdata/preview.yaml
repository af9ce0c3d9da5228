# Every kind, with access through this namespace's router and through that of default.
apiVersion: netbird.io/v1alpha1
kind: DNSZone
metadata: {name: preview}
spec: {domain: preview.example.internal, distributionGroups: [{localRef: {name: testers}}]}
---
apiVersion: netbird.io/v1alpha1
kind: NetworkRouter
metadata: {name: preview}
spec: {dnsZoneRef: {name: preview.example.internal}, workloadOverride: {replicas: 1}}
---
apiVersion: netbird.io/v1alpha1
kind: Group
metadata: {name: testers}
spec: {name: testers}
---
apiVersion: netbird.io/v1alpha1
kind: SetupKey
metadata: {name: ci}
spec: {name: ci, autoGroups: [{localRef: {name: testers}}]}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {selector: {app: web}, ports: [{port: 443}]}
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {name: web}
spec:
  networkRouterRef: {name: preview}
  serviceRef: {name: web}
  access: [{from: [{localRef: {name: testers}}]}]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {name: shared}
spec: {networkRouterRef: {name: prod, namespace: default}, serviceRef: {name: web}}
---
apiVersion: netbird.io/v1alpha1
kind: AccessPolicy
metadata: {name: shared}
spec:
  rules: [{from: [{localRef: {name: testers}}], to: [{resourceRef: {name: shared}}], ports: [{port: 443}]}]
