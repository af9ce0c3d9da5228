apiVersion: v1
kind: Namespace
metadata: {name: shop, annotations: {netbird.io/allowed-addresses: lab.example.com}}
