apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
clientConnection: {kubeconfig: /etc/node/kubeconfig}
clusterCIDR: 10.244.0.0/16,fd00:244::/32
# The size of the table is the real machine's setting.
conntrack: {maxPerCore: 0}
