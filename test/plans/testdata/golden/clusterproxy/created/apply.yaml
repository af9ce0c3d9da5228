---
apiVersion: netbird.io/v1alpha1
kind: ClusterProxy
metadata: {namespace: vpn, name: api}
spec:
  clusterName: prod
  serviceAccountName: api-proxy
  workloadOverride: {replicas: 1}
  access: [{from: [{name: devs}]}]
