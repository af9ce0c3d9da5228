apiVersion: v1
kind: ServiceAccount
metadata:
  name: netbird-operator
  namespace: netbird
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: netbird-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: netbird-operator
subjects:
  - kind: ServiceAccount
    name: netbird-operator
    namespace: netbird
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: netbird-operator-leader-election
  namespace: netbird
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: netbird-operator-leader-election
subjects:
  - kind: ServiceAccount
    name: netbird-operator
    namespace: netbird
