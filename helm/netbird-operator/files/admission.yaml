# The API server mirrors nested objects in managedFields, a few levels further down. Near its decoder's limit of 10,000
# levels it stores a router that it cannot read back, and then fails every list of routers. Only admission can prevent that.
# A CRD's own rules cannot see into a field that has no schema.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: podtemplate-depth.netbird.io
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [netbird.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [networkrouters]
  variables:
    - name: template
      expression: dyn(object).?spec.?workloadOverride.?podTemplate.orValue(null)
    - name: stored
      expression: "oldObject == null ? null : dyn(oldObject).?spec.?workloadOverride.?podTemplate.orValue(null)"
  validations:
    # A router that is already too deep can still be edited and deleted. CEL has no recursion, so each line goes down one level.
    - message: "spec.workloadOverride.podTemplate: is nested deeper than the limit of 32 levels"
      expression: >-
        variables.template == variables.stored || [variables.template].all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        (type(v) == map ? v.map(k, v[k]) : type(v) == list ? v : []).all(v,
        false)))))))))))))))))))))))))))))))))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: podtemplate-depth.netbird.io
spec:
  policyName: podtemplate-depth.netbird.io
  validationActions: [Deny]
