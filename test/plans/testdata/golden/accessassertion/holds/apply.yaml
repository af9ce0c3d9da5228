apiVersion: netbird.io/v1alpha1
kind: AccessAssertion
metadata: {name: db}
spec:
  expect:
    - {to: {resourceRef: {name: db}}, ports: [{port: 5432}], reachableFrom: [{name: ops}], onlyFrom: [{name: ops}], notFrom: [{name: guests}]}
