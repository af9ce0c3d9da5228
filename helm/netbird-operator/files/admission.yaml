# The API server mirrors nested objects in managedFields, a few levels further down. Near its decoder's limit of 10,000
# levels it stores an object that it cannot read back, and then fails every list of its kind. Only admission can prevent that.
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
        resources: [clusterproxies, networkrouters, reverseproxies, sidecarprofiles]
  variables:
    - name: paths
      expression: "['spec.workloadOverride.podTemplate', 'spec.egress.workloadOverride.podTemplate', 'spec.containerOverride']"
    # The values at those paths, in the object and in what is stored.
    - name: values
      expression: >-
        [dyn(object), dyn(oldObject)].map(o, o == null ? [dyn(null), dyn(null), dyn(null)] : [
        o.?spec.?workloadOverride.?podTemplate.orValue(null),
        o.?spec.?egress.?workloadOverride.?podTemplate.orValue(null),
        o.?spec.?containerOverride.orValue(null)])
    # An object that is already too deep can still be edited and deleted. CEL has no recursion, so each line goes down one level.
    - name: tooDeep
      expression: >-
        [0, 1, 2].filter(i, variables.values[0][i] != variables.values[1][i] && ![variables.values[0][i]].all(v,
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
        false))))))))))))))))))))))))))))))))))
  validations:
    - expression: size(variables.tooDeep) == 0
      messageExpression: "variables.paths[variables.tooDeep[0]] + ': is nested deeper than the limit of 32 levels'"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: podtemplate-depth.netbird.io
spec:
  policyName: podtemplate-depth.netbird.io
  validationActions: [Deny]
