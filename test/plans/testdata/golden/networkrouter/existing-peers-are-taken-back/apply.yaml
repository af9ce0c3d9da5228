apiVersion: v1
kind: Namespace
metadata: {name: vpn, annotations: {netbird.io/allowed-member-groups: "networkrouter-*"}}
