# Roles for people. None has the status subresources: an id in status counts as ownership.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: netbird-operator-viewer
rules:
  - apiGroups: [netbird.io]
    resources: [accessassertions, accesspolicies, clusterproxies, dnszones, groups, nameservergroups, networkegresses, networkresources, networkrouters, publishedroutes, reverseproxies, setupkeys, sidecarprofiles]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: netbird-operator-tenant
rules:
  - apiGroups: [netbird.io]
    resources: [accessassertions, accesspolicies, clusterproxies, dnszones, groups, nameservergroups, networkegresses, networkresources, networkrouters, publishedroutes, reverseproxies, setupkeys, sidecarprofiles]
    verbs: [get, list, watch]
  - apiGroups: [netbird.io]
    resources: [accessassertions, accesspolicies, groups, networkegresses, networkresources, setupkeys, sidecarprofiles]
    verbs: [create, update, patch, delete, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: netbird-operator-admin
rules:
  - apiGroups: [netbird.io]
    resources: [accessassertions, accesspolicies, clusterproxies, dnszones, groups, nameservergroups, networkegresses, networkresources, networkrouters, publishedroutes, reverseproxies, setupkeys, sidecarprofiles]
    verbs: [get, list, watch]
  - apiGroups: [netbird.io]
    resources: [accessassertions, accesspolicies, clusterproxies, dnszones, groups, nameservergroups, networkegresses, networkresources, networkrouters, publishedroutes, reverseproxies, setupkeys, sidecarprofiles]
    verbs: [create, update, patch, delete, deletecollection]
  - apiGroups: [netbird.io]
    resources: [clusterproxies/scale, networkrouters/scale, reverseproxies/scale]
    verbs: [get, update, patch]
