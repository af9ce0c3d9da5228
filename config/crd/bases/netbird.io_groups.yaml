---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: groups.netbird.io
spec:
  group: netbird.io
  names:
    categories:
    - netbird
    kind: Group
    listKind: GroupList
    plural: groups
    shortNames:
    - nbgrp
    - nbgroup
    singular: group
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.name
      name: Group
      type: string
    - jsonPath: .status.ownership
      name: Ownership
      type: string
    - jsonPath: .status.issued
      name: Issued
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
        description: Group keeps a NetBird group, or borrows one.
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
              name:
                description: Name is the group's name in NetBird. Changing it renames
                  an owned group, which keeps its members.
                minLength: 1
                type: string
              ownership:
                default: Auto
                description: |-
                  Ownership is Auto to own a group that the operator creates and borrow one that it finds, Own to take
                  over one that it finds, or Borrow to wait for one. A borrowed group is never changed or deleted.
                enum:
                - Auto
                - Own
                - Borrow
                type: string
              suspend:
                description: Suspend stops changes to this object and its children.
                  Expiry, withdrawal and deletion still happen.
                type: boolean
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
              creating:
                description: Creating is the name of a group whose creation has begun,
                  so that it counts as owned after a crash.
                type: string
              groupID:
                description: GroupID is the group's id in NetBird.
                type: string
              issued:
                description: 'Issued says who made the group: api, jwt or integration.
                  An identity provider''s sync never fills an api group.'
                type: string
              lastHandledReconcileAt:
                description: LastHandledReconcileAt is the last value of the annotation
                  reconcile.fluxcd.io/requestedAt that was acted on.
                type: string
              name:
                description: Name is the name under which the group was last held.
                  A rename needs the permission for that name too.
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation that the conditions
                  describe.
                format: int64
                type: integer
              origin:
                description: Origin is Created for a group that this namespace made,
                  and Found for any other. Only with a permission may it open up or
                  own the latter.
                type: string
              ownership:
                description: Ownership is Owned or Borrowed.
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
