apiVersion: v2
name: netbird-operator
description: Keeps NetBird networks, routers, DNS names and access policies from Kubernetes objects. Independent of NetBird GmbH.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
home: https://github.com/netbird-operator/netbird-operator
keywords: [netbird, vpn, wireguard, operator]
