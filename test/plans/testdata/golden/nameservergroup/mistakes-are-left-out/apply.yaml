---
apiVersion: netbird.io/v1alpha1
kind: NameserverGroup
metadata: {namespace: vpn, name: corp}
spec:
  domains: ['*.corp.example.com', 10.0.0.1, 'a b', lab.example.com]
  servers: [{address: dns.example.com}, {address: '192.0.2.53:53'}, {address: 9.9.9.9}]
  distributionGroups: [{name: devs}, {name: ops}]
