---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {namespace: shop, name: previews}
spec:
  ingressClassName: internal
  rules: [{host: "*.proxy.example"}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {namespace: shop, name: elsewhere}
spec:
  ingressClassName: internal
  rules: [{host: "wiki.example.com"}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {namespace: shop, name: typo, annotations: {netbird.io/access-from: opps}}
spec:
  ingressClassName: internal
  rules: [{host: "typo.proxy.example"}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {namespace: shop, name: person, annotations: {netbird.io/access-from: 'person:ada@example.com'}}
spec:
  ingressClassName: internal
  rules: [{host: "ada.proxy.example"}]
