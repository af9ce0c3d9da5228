---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: netbird-operator
rules:
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - ""
  resources:
  - namespaces
  - pods
  - services
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - update
  - watch
- apiGroups:
  - apps
  resources:
  - deployments
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - discovery.k8s.io
  resources:
  - endpointslices
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - netbird.io
  resources:
  - accesspolicies
  - groups
  - networkresources
  - setupkeys
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - netbird.io
  resources:
  - accesspolicies/status
  - clusterproxies/status
  - dnszones/status
  - groups/status
  - networkresources/status
  - networkrouters/status
  - setupkeys/status
  - sidecarprofiles/status
  verbs:
  - patch
- apiGroups:
  - netbird.io
  resources:
  - clusterproxies
  - dnszones
  - networkrouters
  - sidecarprofiles
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - netbird.io
  resources:
  - clusterproxies/finalizers
  - networkresources/finalizers
  - networkrouters/finalizers
  - setupkeys/finalizers
  - sidecarprofiles/finalizers
  verbs:
  - update
- apiGroups:
  - netbird.io
  resources:
  - nbgroups
  - nbpolicies
  - nbresources
  - nbroutingpeers
  - nbsetupkeys
  - networkegresses
  verbs:
  - list
- apiGroups:
  - policy
  resources:
  - poddisruptionbudgets
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - rbac.authorization.k8s.io
  resources:
  - rolebindings
  - roles
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: netbird-operator-leader-election
  namespace: netbird
rules:
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - operator.netbird.io
  resources:
  - leases
  verbs:
  - get
  - update
