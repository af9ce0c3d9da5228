# The operator makes its MutatingWebhookConfiguration and its certificate's Secret once there is a SidecarProfile.
# This role owns both, so deleting it removes them. It must have the name that --webhook-configuration gives.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: netbird-operator-sidecar.netbird
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations]
    resourceNames: [netbird-operator-sidecar.netbird]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [netbird-operator-sidecar.netbird]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: netbird-operator-sidecar.netbird
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: netbird-operator-sidecar.netbird
subjects:
  - kind: ServiceAccount
    name: netbird-operator
    namespace: netbird
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: netbird-operator-sidecar
  namespace: netbird
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [netbird-operator-sidecar-tls]
    verbs: [get, list, watch, update, delete]
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: netbird-operator-sidecar
  namespace: netbird
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: netbird-operator-sidecar
subjects:
  - kind: ServiceAccount
    name: netbird-operator
    namespace: netbird
