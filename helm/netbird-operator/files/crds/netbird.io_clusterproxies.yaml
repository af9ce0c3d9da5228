---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: clusterproxies.netbird.io
spec:
  group: netbird.io
  names:
    categories:
    - netbird
    kind: ClusterProxy
    listKind: ClusterProxyList
    plural: clusterproxies
    shortNames:
    - nbproxy
    singular: clusterproxy
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.clusterName
      name: Cluster
      type: string
    - jsonPath: .spec.workloadOverride.replicas
      name: Replicas
      type: integer
    - jsonPath: .status.connectedPeers
      name: Connected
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
        description: ClusterProxy lets NetBird's users run kubectl over the VPN, each
          under their own RBAC.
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
              access:
                description: Access says who may use the proxy. It gives an AccessPolicy
                  to TCP 443, and only these and the sources of policies on groups
                  are passed on. What they may do there is up to RBAC.
                items:
                  description: ProxyAccess lets some groups reach a ClusterProxy.
                  properties:
                    from:
                      description: From are the groups that get access.
                      items:
                        description: Source is a group or a person that gets access.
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
                            description: Name is the group's name in NetBird. Case
                              matters.
                            minLength: 1
                            type: string
                          optional:
                            description: |-
                              Optional keeps the object Ready while the group or the person does not exist. An identity provider's group
                              exists only once a member has logged in.
                            type: boolean
                          person:
                            description: Person is the e-mail address of a NetBird
                              user, and stands for all their devices. Case does not
                              matter.
                            maxLength: 254
                            type: string
                            x-kubernetes-validations:
                            - message: give an e-mail address, such as ada@example.com.
                                A group goes in name
                              rule: self.contains('@')
                        type: object
                        x-kubernetes-validations:
                        - message: give exactly one of name, id and localRef, or person
                          rule: '[has(self.name), has(self.id), has(self.localRef),
                            has(self.person)].exists_one(set, set)'
                      maxItems: 64
                      minItems: 1
                      type: array
                    postureChecks:
                      description: PostureChecks must all pass on a peer for it to
                        get access.
                      items:
                        description: PostureCheckReference names a posture check that
                          exists in NetBird.
                        properties:
                          name:
                            description: Name is the check's name in NetBird.
                            minLength: 1
                            type: string
                        required:
                        - name
                        type: object
                      maxItems: 32
                      type: array
                  required:
                  - from
                  type: object
                maxItems: 64
                type: array
              apiServer:
                default: https://kubernetes.default.svc.cluster.local/
                description: APIServer receives the requests, with the ServiceAccount's
                  token. Any but the cluster's own must be in the operator's --allowed-api-servers.
                type: string
              clusterName:
                description: ClusterName is the name that netbird kubernetes lists.
                  It cannot be changed, because kubeconfigs hold it.
                maxLength: 200
                type: string
                x-kubernetes-validations:
                - message: 'clusterName must stay as it is, because kubeconfigs hold
                    it: create another ClusterProxy'
                  rule: self == oldSelf
                - message: must be a DNS label of up to 63 letters, digits and dashes,
                    such as prod-eu
                  rule: self.matches('^[A-Za-z0-9_]([-A-Za-z0-9_]{0,61}[A-Za-z0-9])?([.][A-Za-z0-9_]([-A-Za-z0-9_]{0,61}[A-Za-z0-9])?)*$')
              deletionPolicy:
                default: Delete
                description: |-
                  DeletionPolicy is Delete to remove the NetBird objects with this one, or Orphan to leave them.
                  Orphan never calls NetBird, so setting it frees an object whose deletion is stuck.
                enum:
                - Delete
                - Orphan
                type: string
              groups:
                description: Groups are more groups for the proxy's peers, for policies
                  that name one as their destination. A change rolls the pods.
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
                maxItems: 256
                type: array
              identity:
                description: Identity says how callers are named to RBAC.
                properties:
                  groupPrefix:
                    description: 'GroupPrefix goes before the name of each of the
                      peer''s groups, and is netbird: unless it is set. With "", whoever
                      may create a group in NetBird can match any group in a RoleBinding.'
                    maxLength: 63
                    type: string
                    x-kubernetes-validations:
                    - message: 'must be printable ASCII without spaces, such as netbird:'
                      rule: self.matches('^[!-~]*$')
                    - message: 'names that start with system: are Kubernetes'' own,
                        so use another prefix, such as netbird:'
                      rule: '!self.lowerAscii().startsWith(''system:'')'
                  machines:
                    description: Machines are the groups whose peers may call though
                      they enrolled with a key. They are passed on with these groups
                      only.
                    items:
                      description: GroupReference names a NetBird group in exactly
                        one way.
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
                    maxItems: 64
                    type: array
                  user:
                    description: User is ID, the default, for the person's user id
                      in NetBird, or Email for their e-mail address.
                    enum:
                    - ID
                    - Email
                    type: string
                type: object
              serviceAccountName:
                description: ServiceAccountName names a ServiceAccount in the same
                  namespace that may impersonate users and groups.
                maxLength: 253
                type: string
              suspend:
                description: Suspend stops changes to this object and its children.
                  Expiry, withdrawal and deletion still happen.
                type: boolean
              workloadOverride:
                default: {}
                description: WorkloadOverride changes the Deployment. The containers
                  are named netbird and proxy.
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
            - clusterName
            - serviceAccountName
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
              connectedPeers:
                description: ConnectedPeers is the number of them that are ready and
                  connected.
                format: int32
                type: integer
              formerPeerIDs:
                description: FormerPeerIDs are the peers that pods have left behind,
                  until they are gone from NetBird.
                items:
                  type: string
                type: array
              groupID:
                description: GroupID is the id of the pods' own group.
                type: string
              identity:
                description: Identity is the naming in effect, which stays while the
                  object is suspended.
                properties:
                  groupPrefix:
                    description: 'GroupPrefix goes before the name of each of the
                      peer''s groups, and is netbird: unless it is set. With "", whoever
                      may create a group in NetBird can match any group in a RoleBinding.'
                    maxLength: 63
                    type: string
                    x-kubernetes-validations:
                    - message: 'must be printable ASCII without spaces, such as netbird:'
                      rule: self.matches('^[!-~]*$')
                    - message: 'names that start with system: are Kubernetes'' own,
                        so use another prefix, such as netbird:'
                      rule: '!self.lowerAscii().startsWith(''system:'')'
                  machines:
                    description: Machines are the groups whose peers may call though
                      they enrolled with a key. They are passed on with these groups
                      only.
                    items:
                      description: GroupReference names a NetBird group in exactly
                        one way.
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
                    maxItems: 64
                    type: array
                  user:
                    description: User is ID, the default, for the person's user id
                      in NetBird, or Email for their e-mail address.
                    enum:
                    - ID
                    - Email
                    type: string
                type: object
              lastHandledReconcileAt:
                description: LastHandledReconcileAt is the last value of the annotation
                  reconcile.fluxcd.io/requestedAt that was acted on.
                type: string
              machineGroupIDs:
                description: MachineGroupIDs are the ids of the groups in identity.machines.
                items:
                  type: string
                type: array
              observedGeneration:
                description: ObservedGeneration is the generation that the conditions
                  describe.
                format: int64
                type: integer
              peers:
                description: Peers lists the pods.
                items:
                  description: RoutingPeer is one routing pod, as NetBird sees it.
                  properties:
                    connected:
                      description: Connected is whether the pod is ready, its node
                        is not lost, and NetBird shows its peer as connected.
                      type: boolean
                    id:
                      description: ID is the peer's id in NetBird, once the pod has
                        enrolled.
                      type: string
                    pod:
                      description: Pod is the pod's name.
                      type: string
                    reason:
                      description: Reason is PodNotReady, NodeLost or CannotReachCluster
                        if the peer does not count as connected, whatever NetBird
                        shows.
                      type: string
                  required:
                  - connected
                  - pod
                  type: object
                type: array
              readyReplicas:
                description: ReadyReplicas is the number of them that are ready.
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
                description: Selector selects the pods.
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
