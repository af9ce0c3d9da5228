# What a team declares: the group devs may reach web.shop.prod.example.internal on port 443, and nothing else.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  # Only the 40-*.yaml examples need these, which an administrator sets: to enrol pods, and to reach a peer.
  annotations:
    netbird.io/allowed-member-groups: billing,devs
    netbird.io/allowed-addresses: "*.netbird.cloud"
---
apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: shop
spec:
  selector:
    app: web
  ports:
    - name: https
      port: 443
      targetPort: 8443
---
apiVersion: netbird.io/v1alpha1
kind: Group
metadata:
  name: devs
  namespace: shop
spec:
  name: devs
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata:
  name: web
  namespace: shop
spec:
  networkRouterRef:
    name: prod
    namespace: vpn
  serviceRef:
    name: web
  access:
    - from:
        - localRef:
            name: devs
