apiVersion: netbird.io/v1alpha1
kind: ReverseProxy
metadata: {namespace: vpn, name: apps}
spec:
  domain: apps.example.com
  tlsSecretRef: {name: apps-tls}
  public: {type: LoadBalancer, annotations: {external-dns.alpha.kubernetes.io/hostname: "*.apps.example.com"}}
