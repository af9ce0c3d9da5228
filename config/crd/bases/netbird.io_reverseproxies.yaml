---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: reverseproxies.netbird.io
spec:
  group: netbird.io
  names:
    categories:
    - netbird
    kind: ReverseProxy
    listKind: ReverseProxyList
    plural: reverseproxies
    shortNames:
    - nbrp
    singular: reverseproxy
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.domain
      name: Domain
      type: string
    - jsonPath: .status.readyReplicas
      name: Connected
      type: integer
    - jsonPath: .spec.public.type
      name: Public
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: ReverseProxy runs NetBird's reverse proxy, for a self-hosted
          server.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: Spec is the desired state.
            properties:
              deletionPolicy:
                default: Delete
                description: |-
                  DeletionPolicy is Delete to remove the NetBird objects with this one, or Orphan to leave them.
                  Orphan never calls NetBird, so setting it frees an object whose deletion is stuck.
                enum:
                - Delete
                - Orphan
                type: string
              domain:
                description: Domain is the proxy's address. It serves this name, and
                  those under it. It cannot be changed.
                maxLength: 253
                minLength: 1
                type: string
                x-kubernetes-validations:
                - message: 'NetBird ties each service to its proxy''s domain: create
                    another ReverseProxy'
                  rule: self == oldSelf
              image:
                description: Image is NetBird's reverse proxy. The default is the
                  release that the operator was tested with.
                type: string
              public:
                description: Public opens port 443 through a Service, for routes of
                  the class netbird-public. Without it, only peers reach the proxy.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: Annotations are put on the Service, as for a cloud's
                      load balancer or external-dns.
                    type: object
                  type:
                    description: Type is LoadBalancer, NodePort, or ClusterIP for
                      a load balancer of your own.
                    enum:
                    - LoadBalancer
                    - NodePort
                    - ClusterIP
                    type: string
                required:
                - type
                type: object
              suspend:
                description: Suspend stops changes to this object and its children.
                  Expiry, withdrawal and deletion still happen.
                type: boolean
              tlsSecretRef:
                description: TLSSecretRef names a Secret with tls.crt and tls.key
                  for *.<domain>. The pods take up a renewed certificate without a
                  restart.
                properties:
                  name:
                    description: Name is the object's name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
                x-kubernetes-map-type: atomic
              workloadOverride:
                default: {}
                description: WorkloadOverride changes the Deployment. The proxy's
                  container is named netbird.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: Annotations are added to the Deployment and the PodDisruptionBudget.
                    type: object
                  labels:
                    additionalProperties:
                      type: string
                    description: Labels are added to the Deployment and the PodDisruptionBudget.
                      The selector labels cannot be overridden.
                    type: object
                  minReadySeconds:
                    description: MinReadySeconds is how long a new pod must be ready
                      before the next is replaced. The default is 15.
                    format: int32
                    maximum: 599
                    minimum: 0
                    type: integer
                  podTemplate:
                    description: PodTemplate is merged into the pod template as a
                      strategic merge patch. The client's container is named netbird,
                      and a router's agent router-agent.
                    x-kubernetes-preserve-unknown-fields: true
                  replicas:
                    default: 3
                    description: Replicas is the number of pods. Above one, they get
                      a PodDisruptionBudget.
                    format: int32
                    minimum: 1
                    type: integer
                  strategy:
                    description: Strategy is how the pods are replaced. By default
                      a new pod is available before an old one goes.
                    properties:
                      rollingUpdate:
                        description: RollingUpdate sets the pace of a rolling update.
                        properties:
                          maxSurge:
                            anyOf:
                            - type: integer
                            - type: string
                            description: MaxSurge is how many pods there may be above
                              replicas, as a number or a percentage. The default is
                              1.
                            maxLength: 16
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a number of pods, such as 1, or a percentage,
                                such as 25%
                              rule: 'type(self) == int ? self >= 0 : self.matches(''^[0-9]+%$'')'
                          maxUnavailable:
                            anyOf:
                            - type: integer
                            - type: string
                            description: MaxUnavailable is how many pods may be missing,
                              as a number or a percentage. The default is 0, or 1
                              if maxSurge is 0.
                            maxLength: 16
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a number of pods, such as 1, or a percentage,
                                such as 25%
                              rule: 'type(self) == int ? self >= 0 : self.matches(''^[0-9]+%$'')'
                        type: object
                      type:
                        description: Type is RollingUpdate, the default, or Recreate,
                          which routes nothing until the new pods are up.
                        enum:
                        - RollingUpdate
                        - Recreate
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: remove rollingUpdate, or set type to RollingUpdate
                      rule: '!has(self.rollingUpdate) || !has(self.type) || self.type
                        == ''RollingUpdate'''
                type: object
            required:
            - domain
            - tlsSecretRef
            type: object
          status:
            default:
              observedGeneration: -1
            description: Status is what the operator last saw.
            properties:
              accountID:
                description: AccountID is the NetBird account that the object was
                  last compared with. Nothing is written to another.
                type: string
              certificateExpiresAt:
                description: CertificateExpiresAt is when the certificate in the Secret
                  ends.
                format: date-time
                type: string
              conditions:
                description: Conditions are Ready and Synced, and Reconciling, Stalled
                  or Warning while they are true.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastHandledReconcileAt:
                description: LastHandledReconcileAt is the last value of the annotation
                  reconcile.fluxcd.io/requestedAt that was acted on.
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation that the conditions
                  describe.
                format: int64
                type: integer
              readyReplicas:
                description: ReadyReplicas is the number of them that are connected
                  to NetBird.
                format: int32
                type: integer
              replicas:
                description: Replicas is the number of pods.
                format: int32
                type: integer
              rolledOut:
                description: RolledOut is a digest of the last Deployment that became
                  fully available.
                type: string
              selector:
                description: Selector selects the pods, for the scale subresource.
                type: string
              tokenID:
                description: TokenID is the id of the pods' token in NetBird.
                type: string
              warnings:
                description: Warnings has, one by one, the first of those that the
                  Warning condition sums up.
                items:
                  description: Warning is something that deserves a look, though the
                    object works.
                  properties:
                    message:
                      description: Message says what is wrong and what to do.
                      type: string
                    reason:
                      description: Reason is one of those of the Warning condition.
                      type: string
                    subject:
                      description: Subject is the name or the address that it is about,
                        if there is one.
                      type: string
                  required:
                  - message
                  - reason
                  type: object
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: .status.selector
        specReplicasPath: .spec.workloadOverride.replicas
        statusReplicasPath: .status.replicas
      status: {}
