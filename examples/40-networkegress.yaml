# The pods of shop reach the peer db.netbird.cloud as orders-db.shop.svc:5432, once a policy lets the router's egress pods reach it.
apiVersion: netbird.io/v1alpha1
kind: NetworkEgress
metadata:
  name: orders-db
  namespace: shop
spec:
  networkRouterRef:
    name: prod
    namespace: vpn
  target:
    fqdn:
      hostname: db.netbird.cloud
  ports:
    - name: postgres
      port: 5432
