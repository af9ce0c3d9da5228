---
apiVersion: netbird.io/v1alpha1
kind: DNSZone
metadata: {name: corp}
spec:
  domain: corp.internal
  distributionGroups: [{name: devs}]
  records: [{name: db, type: A, content: 192.0.2.1}, {name: sql, type: CNAME, content: db.corp.internal}]
