---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: sidecarprofiles.netbird.io
spec:
  group: netbird.io
  names:
    categories:
    - netbird
    kind: SidecarProfile
    listKind: SidecarProfileList
    plural: sidecarprofiles
    shortNames:
    - nbsidecar
    singular: sidecarprofile
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.secretName
      name: Secret
      type: string
    - jsonPath: .status.connectedPeers
      name: Peers
      type: integer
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
        description: SidecarProfile adds the NetBird client to the new pods that it
          selects, which makes each a peer.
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
              containerOverride:
                description: ContainerOverride is merged into the client's container
                  as a strategic merge patch, such as image, env, resources, securityContext
                  and the probes.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              deletionPolicy:
                default: Delete
                description: |-
                  DeletionPolicy is Delete to remove the NetBird objects with this one, or Orphan to leave them.
                  Orphan never calls NetBird, so setting it frees an object whose deletion is stuck.
                enum:
                - Delete
                - Orphan
                type: string
              extraDNSLabels:
                description: ExtraDNSLabels are more names for each pod under the
                  account's peer domain, 32 at most. The key needs allowExtraDnsLabels.
                items:
                  type: string
                type: array
              failurePolicy:
                default: Fail
                description: FailurePolicy is Fail to refuse a selected pod that cannot
                  be given its client, as while the operator is down, or Ignore to
                  start it without one.
                enum:
                - Fail
                - Ignore
                type: string
              injectionMode:
                default: Sidecar
                description: InjectionMode is Sidecar for a native sidecar, or Container
                  for the first of the pod's containers. A Job's pod always gets a
                  native sidecar.
                enum:
                - Sidecar
                - Container
                type: string
              mode:
                default: Privileged
                description: Mode is Privileged, or NetAdmin for only the capability
                  NET_ADMIN and the node's /dev/net/tun.
                enum:
                - Privileged
                - NetAdmin
                type: string
              podSelector:
                description: PodSelector selects the pods. Unset or empty, it selects
                  all of the namespace. If several profiles select a pod, the first
                  by name applies.
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
                          type: string
                        operator:
                          description: |-
                            operator represents a key's relationship to a set of values.
                            Valid operators are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: |-
                            values is an array of string values. If the operator is In or NotIn,
                            the values array must be non-empty. If the operator is Exists or DoesNotExist,
                            the values array must be empty. This array is replaced during a strategic
                            merge patch.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: |-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                      map is equivalent to an element of matchExpressions, whose key field is "key", the
                      operator is "In", and the values array contains only "value". The requirements are ANDed.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              secretKeyRef:
                description: SecretKeyRef names a Secret's entry that holds a setup
                  key which someone else made, in place of setupKeyRef.
                properties:
                  key:
                    description: Key is the entry's name.
                    maxLength: 253
                    minLength: 1
                    type: string
                  name:
                    description: Name is the Secret's name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - key
                - name
                type: object
                x-kubernetes-map-type: atomic
              setupKeyRef:
                description: SetupKeyRef names the SetupKey that the pods enrol with.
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
              suspend:
                description: Suspend stops changes to this object and its children.
                  Expiry, withdrawal and deletion still happen.
                type: boolean
            type: object
            x-kubernetes-validations:
            - message: give exactly one of setupKeyRef and secretKeyRef
              rule: has(self.setupKeyRef) != has(self.secretKeyRef)
          status:
            default:
              observedGeneration: -1
            description: Status is what the operator last saw.
            properties:
              accountID:
                description: AccountID is the NetBird account that the object was
                  last compared with. Nothing is written to another.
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
              connectedPeers:
                description: ConnectedPeers counts the connected peers of the pods
                  that got their client from this profile.
                format: int32
                type: integer
              lastHandledReconcileAt:
                description: LastHandledReconcileAt is the last value of the annotation
                  reconcile.fluxcd.io/requestedAt that was acted on.
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation that the conditions
                  describe.
                format: int64
                type: integer
              secretName:
                description: SecretName is the Secret that the pods read their key
                  from.
                type: string
              setupKeyID:
                description: SetupKeyID is the id in NetBird of the SetupKey's current
                  key.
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
      status: {}
