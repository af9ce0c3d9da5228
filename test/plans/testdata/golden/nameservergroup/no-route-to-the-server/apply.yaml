---
apiVersion: netbird.io/v1alpha1
kind: NameserverGroup
metadata: {namespace: vpn, name: corp}
spec:
  domains: [Corp.Example.com., lab.example.com]
  servers: [{address: 192.168.10.53}, {address: 9.9.9.9, port: 5353}]
  distributionGroups: [{name: devs}, {name: ops}]
