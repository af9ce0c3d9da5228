---
apiVersion: netbird.io/v1alpha1
kind: NameserverGroup
metadata: {namespace: vpn, name: corp}
spec:
  domains: [corp.example.com]
  servers: [{address: 192.168.10.53}]
  distributionGroups: [{name: devs}, {name: ops}]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {namespace: vpn, name: dns}
spec:
  networkRouterRef: {name: prod}
  address: 192.168.10.0/24
  access:
    - {from: [{name: ops}], ports: [{port: 53, protocol: UDP}]}
    - {from: [{name: devs}], ports: [{port: 53}]}
