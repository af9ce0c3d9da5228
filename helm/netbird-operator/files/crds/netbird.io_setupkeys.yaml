---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: setupkeys.netbird.io
spec:
  group: netbird.io
  names:
    categories:
    - netbird
    kind: SetupKey
    listKind: SetupKeyList
    plural: setupkeys
    shortNames:
    - nbkey
    singular: setupkey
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
      priority: 1
      type: string
    - jsonPath: .status.expiresAt
      name: Expires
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
        description: SetupKey keeps a NetBird setup key and the Secret that holds
          it.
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
              allowExtraDnsLabels:
                default: false
                description: AllowExtraDNSLabels lets the key's peers register more
                  DNS labels.
                type: boolean
              autoGroups:
                description: AutoGroups are the groups that new peers join. Peers
                  that have enrolled are not affected by a change.
                items:
                  description: GroupReference names a NetBird group in exactly one
                    way.
                  properties:
                    id:
                      description: ID is the group's id in NetBird.
                      minLength: 1
                      type: string
                    localRef:
                      description: LocalRef names a Group in the same namespace.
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
                    name:
                      description: Name is the group's name in NetBird. Case matters.
                      minLength: 1
                      type: string
                  type: object
                  x-kubernetes-validations:
                  - message: give exactly one of name, id and localRef
                    rule: '[has(self.name), has(self.id), has(self.localRef)].exists_one(set,
                      set)'
                maxItems: 512
                type: array
              deletionPolicy:
                default: Delete
                description: |-
                  DeletionPolicy is Delete to remove the NetBird objects with this one, or Orphan to leave them.
                  Orphan never calls NetBird, so setting it frees an object whose deletion is stuck.
                enum:
                - Delete
                - Orphan
                type: string
              duration:
                description: Duration is each key's lifetime, at most 100 years. Unset
                  or zero, the key does not expire.
                type: string
                x-kubernetes-validations:
                - message: must be a length of time in hours, minutes and seconds,
                    such as 720h for 30 days, or 1h30m
                  rule: self.matches('^([0-9]+([.][0-9]+)?(s|m|h))+$')
              ephemeral:
                description: Ephemeral makes NetBird remove the key's peers once they
                  have been offline for ten minutes.
                type: boolean
              name:
                description: Name is the key's name in NetBird, to which the owner
                  marker is appended.
                minLength: 1
                type: string
              renewal:
                default: Auto
                description: Renewal is Auto to replace the key at two thirds of its
                  lifetime, or Never to let it expire.
                enum:
                - Auto
                - Never
                type: string
              renewalOverlap:
                default: 10m
                description: RenewalOverlap is how long the old key outlives a planned
                  renewal.
                type: string
                x-kubernetes-validations:
                - message: must be a length of time in hours, minutes and seconds,
                    such as 720h for 30 days, or 1h30m
                  rule: self.matches('^([0-9]+([.][0-9]+)?(s|m|h))+$')
              suspend:
                description: Suspend stops changes to this object and its children.
                  Expiry, withdrawal and deletion still happen.
                type: boolean
              usageLimit:
                description: UsageLimit is how many peers may enrol; 0 is no limit.
                  A used-up key is not replaced.
                format: int32
                minimum: 0
                type: integer
            required:
            - name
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
              ended:
                description: Ended is Expired or UsedUp once the key has ended and
                  will not be replaced.
                type: string
              expiresAt:
                description: ExpiresAt is when the current key expires.
                format: date-time
                type: string
              groupIDs:
                description: GroupIDs are the groups that the current key gives to
                  new peers.
                items:
                  type: string
                type: array
              groups:
                description: Groups are those that autoGroups names. With them, a
                  group is taken out even while NetBird cannot list its groups.
                items:
                  description: NamedGroup is a NetBird group as it was last seen.
                  properties:
                    id:
                      description: ID is the group's id in NetBird.
                      type: string
                    name:
                      description: Name is the group's name.
                      type: string
                  required:
                  - id
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              groupsChangedAt:
                description: GroupsChangedAt is when the key's groups were last changed.
                  Peers that enrolled earlier may have others.
                format: date-time
                type: string
              inheritedBy:
                description: InheritedBy is the object and the cluster that inheritedKeyIDs
                  hold for, so that a copy of this status claims no key.
                type: string
              inheritedKeyIDs:
                description: InheritedKeyIDs are this object's keys whose names hold
                  an earlier name of the cluster. NetBird cannot rename a key.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              issuedFor:
                description: IssuedFor is a digest of the fields that the current
                  key was made with.
                type: string
              lastHandledReconcileAt:
                description: LastHandledReconcileAt is the last value of the annotation
                  reconcile.fluxcd.io/requestedAt that was acted on.
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation that the conditions
                  describe.
                format: int64
                type: integer
              previousSetupKeyID:
                description: PreviousSetupKeyID is the id of a replaced key that has
                  not been deleted yet.
                type: string
              renewsAt:
                description: RenewsAt is when the current key will be replaced.
                format: date-time
                type: string
              secretName:
                description: SecretName is the Secret that holds the key, under setup-key.
                type: string
              setupKeyID:
                description: SetupKeyID is the current key's id in NetBird.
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
