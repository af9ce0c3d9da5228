---
apiVersion: netbird.io/v1alpha1
kind: NameserverGroup
metadata: {namespace: shop, name: corp}
spec:
  domains: [corp.example.com, lab.example.com]
  servers: [{address: 9.9.9.9}]
  distributionGroups: [{name: devs}, {name: ops}]
