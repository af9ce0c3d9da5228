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
spec: {ports: [{port: 443}]}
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
metadata: {name: db}
spec: {networkRouterRef: {name: prod, namespace: default}, address: 192.0.2.5}
---
apiVersion: netbird.io/v1alpha1
kind: AccessPolicy
metadata: {name: db}
spec:
  rules: [{from: [{localRef: {name: testers}}], to: [{resourceRef: {name: db}}], ports: [{port: 5432}]}]
