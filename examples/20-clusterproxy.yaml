# kubectl over the VPN. Members of devs can reach the proxy, and RBAC lets them read the cluster.
# Whoever can write Secrets in its namespace can act as anyone, so it has one of its own.
apiVersion: v1
kind: Namespace
metadata:
  name: kube-access
  labels:
    pod-security.kubernetes.io/enforce: privileged
---
apiVersion: netbird.io/v1alpha1
kind: ClusterProxy
metadata:
  name: prod
  namespace: kube-access
spec:
  clusterName: prod
  serviceAccountName: api-proxy
  identity: {user: Email}
  access:
    - from: [{name: devs}]
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: api-proxy
  namespace: kube-access
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: netbird-api-proxy
rules:
  - apiGroups: [""]
    resources: [users, groups, serviceaccounts]
    verbs: [impersonate]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: netbird-api-proxy
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: netbird-api-proxy}
subjects:
  - {kind: ServiceAccount, name: api-proxy, namespace: kube-access}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: netbird-devs-view
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "netbird:devs"}
