writes:
  - 'PublishedRoute shop/site: revoke: update service-1 (site.proxy.example, login, for ops, / > http://resource-1:80) after reading it again'
  - 'PublishedRoute shop/site: revoke: create service (old-17813bf3.site.proxy.example, login, for ops, / > http://resource-1:80, disabled)'
  - 'PublishedRoute shop/site: revoke: delete service-1'
  - 'PublishedRoute shop/site: revoke: create service (site.proxy.example, login, for ops, / > http://resource-1:80)'
  - 'PublishedRoute shop/site: revoke: delete service-2'
children:
  HTTPRoute shop/site:
    status:
      parents:
        - conditions:
            - Accepted=True Accepted
            - ResolvedRefs=True ResolvedRefs
            - Programmed=True Programmed
          controllerName: gateway.netbird.io/controller
          parentRef:
            name: public
            namespace: vpn
  PublishedRoute shop/site:
    metadata:
      annotations:
        netbird.io/applied: aebbc31535406cf7
      finalizers:
        - finalizers.netbird.io/publishedroute
      labels:
        app.kubernetes.io/managed-by: netbird-operator
      ownerReferences:
        - apiVersion: gateway.networking.k8s.io/v1
          controller: true
          kind: HTTPRoute
          name: site
          uid: HTTPRoute shop/site
    spec:
      deletionPolicy: Delete
      revision: cda7336ba11136f7
netbird:
  service-3:
    ID: service-3
    Settings:
      access_groups: []
      auth:
        bearer_auth:
          distribution_groups:
            - id-ops
          enabled: true
      domain: site.proxy.example
      enabled: true
      name: site.proxy.example [netbird-operator/v1 east/PublishedRoute/shop/site/http]
      pass_host_header: true
      private: false
      targets:
        - enabled: true
          port: 80
          protocol: http
          target_id: resource-1
          target_type: host
    State: active
    Terminated: false
