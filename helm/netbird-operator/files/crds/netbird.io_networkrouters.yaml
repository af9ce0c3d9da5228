---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: networkrouters.netbird.io
spec:
  group: netbird.io
  names:
    categories:
    - netbird
    kind: NetworkRouter
    listKind: NetworkRouterList
    plural: networkrouters
    shortNames:
    - nbrouter
    singular: networkrouter
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.workloadOverride.replicas
      name: Replicas
      type: integer
    - jsonPath: .status.connectedPeers
      name: Connected
      type: integer
    - jsonPath: .status.mode
      name: Mode
      priority: 1
      type: string
    - jsonPath: .status.dnsDomain
      name: Zone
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
        description: NetworkRouter keeps a NetBird network and runs its routing peers.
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
            default: {}
            description: Spec is the desired state.
            properties:
              addressRanges:
                description: AddressRanges are CIDRs, at most one for each IP family,
                  from which its Services get their addresses in place of their cluster
                  IPs.
                items:
                  maxLength: 64
                  type: string
                maxItems: 2
                type: array
              allowedNamespaces:
                description: AllowedNamespaces selects the other namespaces that may
                  attach resources and egresses. Unset, every namespace may.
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
              connectionLog:
                description: ConnectionLog has the agent in each pod print a JSON
                  line as a connection opens, and one as it ends. The lines name people.
                type: boolean
              deletionPolicy:
                default: Delete
                description: |-
                  DeletionPolicy is Delete to remove the NetBird objects with this one, or Orphan to leave them.
                  Orphan never calls NetBird, so setting it frees an object whose deletion is stuck.
                enum:
                - Delete
                - Orphan
                type: string
              dnsZoneRef:
                description: DNSZoneRef is the zone in which this router's Services
                  get their names.
                properties:
                  name:
                    description: Name is matched against the zones' domains, and then
                      against their names.
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              egress:
                description: Egress configures the pods that this router's NetworkEgresses
                  share. They run only while it has one.
                properties:
                  groups:
                    description: Groups are more groups for the egress pods, which
                      policies can name as a source. A change rolls the pods.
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
                    maxItems: 256
                    type: array
                  workloadOverride:
                    description: WorkloadOverride changes their Deployment. Its containers
                      are named netbird and forwarder.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations are added to the Deployment and the
                          PodDisruptionBudget.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels are added to the Deployment and the PodDisruptionBudget.
                          The selector labels cannot be overridden.
                        type: object
                      minReadySeconds:
                        description: MinReadySeconds is how long a new pod must be
                          ready before the next is replaced. The default is 15.
                        format: int32
                        maximum: 599
                        minimum: 0
                        type: integer
                      podTemplate:
                        description: PodTemplate is merged into the pod template as
                          a strategic merge patch. The client's container is named
                          netbird, and a router's agent router-agent.
                        x-kubernetes-preserve-unknown-fields: true
                      replicas:
                        default: 3
                        description: Replicas is the number of pods. Above one, they
                          get a PodDisruptionBudget.
                        format: int32
                        minimum: 1
                        type: integer
                      strategy:
                        description: Strategy is how the pods are replaced. By default
                          a new pod is available before an old one goes.
                        properties:
                          rollingUpdate:
                            description: RollingUpdate sets the pace of a rolling
                              update.
                            properties:
                              maxSurge:
                                anyOf:
                                - type: integer
                                - type: string
                                description: MaxSurge is how many pods there may be
                                  above replicas, as a number or a percentage. The
                                  default is 1.
                                maxLength: 16
                                x-kubernetes-int-or-string: true
                                x-kubernetes-validations:
                                - message: must be a number of pods, such as 1, or
                                    a percentage, such as 25%
                                  rule: 'type(self) == int ? self >= 0 : self.matches(''^[0-9]+%$'')'
                              maxUnavailable:
                                anyOf:
                                - type: integer
                                - type: string
                                description: MaxUnavailable is how many pods may be
                                  missing, as a number or a percentage. The default
                                  is 0, or 1 if maxSurge is 0.
                                maxLength: 16
                                x-kubernetes-int-or-string: true
                                x-kubernetes-validations:
                                - message: must be a number of pods, such as 1, or
                                    a percentage, such as 25%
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
                type: object
              existingPeers:
                description: ExistingPeers has peers that run elsewhere route the
                  network, in place of pods. They and their groups are never changed.
                properties:
                  groups:
                    description: Groups are those whose peers route. Without any,
                      the network's routing peers are chosen in the dashboard.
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
                    maxItems: 32
                    type: array
                type: object
              groups:
                description: Groups are more groups for the routing peers. A change
                  rolls the pods.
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
              image:
                description: Image is the NetBird client image, 0.67 or later. The
                  default is the operator's --netbird-client-image.
                type: string
              logLevel:
                description: 'LogLevel is the client''s log level: panic, fatal, error,
                  warn, warning, info, debug or trace.'
                maxLength: 16
                type: string
                x-kubernetes-validations:
                - message: must be panic, fatal, error, warn, warning, info, debug
                    or trace
                  rule: self.lowerAscii() in ['', 'panic', 'fatal', 'error', 'warn',
                    'warning', 'info', 'debug', 'trace']
              masquerade:
                default: true
                description: Masquerade makes traffic come from the routing pod's
                  address. Rootless always masquerades.
                type: boolean
              metric:
                default: 9999
                description: Metric ranks this router among others in the network;
                  the lowest is preferred.
                format: int32
                maximum: 9999
                minimum: 1
                type: integer
              mode:
                description: Mode is Privileged, NetAdmin or Rootless. The default
                  is the operator's --router-mode.
                enum:
                - Privileged
                - NetAdmin
                - Rootless
                type: string
              networkName:
                description: NetworkName is the network's name in NetBird. The default
                  is the object's name.
                maxLength: 255
                type: string
              suspend:
                description: Suspend stops changes to this object and its children.
                  Expiry, withdrawal and deletion still happen.
                type: boolean
              workloadOverride:
                default: {}
                description: WorkloadOverride changes the Deployment.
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
            type: object
            x-kubernetes-validations:
            - message: 'a router with existingPeers runs no pods: remove mode, groups,
                image, logLevel and connectionLog'
              rule: '!has(self.existingPeers) || !(has(self.mode) || has(self.groups)
                || has(self.image) || has(self.logLevel) || has(self.connectionLog)
                && self.connectionLog)'
            - message: 'a router with existingPeers is outside the cluster: remove
                addressRanges and egress'
              rule: '!has(self.existingPeers) || !(has(self.addressRanges) || has(self.egress))'
            - message: 'a router with existingPeers runs no pods: remove workloadOverride'
              rule: '!has(self.existingPeers) || !has(self.workloadOverride) || !(has(self.workloadOverride.replicas)
                && self.workloadOverride.replicas != 3 || has(self.workloadOverride.strategy)
                || has(self.workloadOverride.minReadySeconds) || has(self.workloadOverride.labels)
                || has(self.workloadOverride.annotations))'
          status:
            default:
              observedGeneration: -1
            description: Status is what the operator last saw.
            properties:
              accountID:
                description: AccountID is the NetBird account that the object was
                  last compared with. Nothing is written to another.
                type: string
              adoptedIDs:
                description: AdoptedIDs are the ids of the annotation netbird.io/adopt
                  that were taken over, and are not waited for again.
                items:
                  type: string
                type: array
              agent:
                description: Agent describes the agents in the routing pods.
                properties:
                  enabled:
                    description: Enabled says whether the pods have an agent.
                    type: boolean
                  message:
                    description: Message says why they have none, and what that costs.
                    type: string
                  relayedPeers:
                    description: RelayedPeers are up to 256 peers that reach a routing
                      pod through a relay.
                    items:
                      description: RelayedPeer is a peer that has no direct connection
                        to a routing pod.
                      properties:
                        address:
                          description: Address is its address in the VPN.
                          type: string
                        name:
                          description: Name is its name in NetBird.
                          type: string
                      required:
                      - address
                      type: object
                    type: array
                  unansweredResourceIDs:
                    description: UnansweredResourceIDs are up to 256 resources whose
                      connections get no answer.
                    items:
                      type: string
                    type: array
                required:
                - enabled
                type: object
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
                  connected, or of the existing peers that are connected.
                format: int32
                type: integer
              creatingEntryFor:
                description: |-
                  CreatingEntryFor is the group of a router entry whose creation has begun, so that the entry is
                  recognised after a crash even if that group is gone.
                type: string
              dnsDomain:
                description: DNSDomain is the domain of that zone.
                type: string
              dnsZoneID:
                description: DNSZoneID is the id of the zone that dnsZoneRef matches.
                type: string
              egress:
                description: Egress describes the pods that this router's NetworkEgresses
                  share.
                properties:
                  connectedPeers:
                    description: ConnectedPeers is the number of them that are ready
                      and connected.
                    format: int32
                    type: integer
                  formerPeerIDs:
                    description: FormerPeerIDs are the peers that pods have left behind,
                      until they are gone from NetBird.
                    items:
                      type: string
                    type: array
                  freedPorts:
                    description: FreedPorts are the local ports that were in use until
                      lately.
                    items:
                      description: FreedPort is a local port that no other egress
                        gets for a while.
                      properties:
                        egress:
                          description: Egress is the NetworkEgress that had it, as
                            <namespace>/<name>.
                          type: string
                        freedAt:
                          description: FreedAt is when it was last in use.
                          format: date-time
                          type: string
                        localPort:
                          description: LocalPort is the port on the egress pods, which
                            their NetworkPolicy names.
                          format: int32
                          type: integer
                        name:
                          description: Name is the port's name in the Service.
                          type: string
                        port:
                          description: Port is the port of the Service and of the
                            target.
                          format: int32
                          type: integer
                        protocol:
                          description: Protocol is TCP or UDP.
                          enum:
                          - TCP
                          - UDP
                          type: string
                      required:
                      - egress
                      - freedAt
                      - localPort
                      - name
                      - port
                      - protocol
                      type: object
                    type: array
                  groupID:
                    description: GroupID is the id of the pods' own group.
                    type: string
                  message:
                    description: Message explains the reason, or counts the connected
                      pods.
                    type: string
                  peers:
                    description: Peers lists the pods.
                    items:
                      description: RoutingPeer is one routing pod, as NetBird sees
                        it.
                      properties:
                        connected:
                          description: Connected is whether the pod is ready, its
                            node is not lost, and NetBird shows its peer as connected.
                          type: boolean
                        id:
                          description: ID is the peer's id in NetBird, once the pod
                            has enrolled.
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
                  reason:
                    description: Reason says why the pods cannot forward, and is empty
                      if they can.
                    type: string
                  replicas:
                    description: Replicas is the number of pods.
                    format: int32
                    type: integer
                  rolledOut:
                    description: RolledOut is a digest of the last Deployment that
                      became fully available.
                    type: string
                  rules:
                    description: Rules are what the pods forward.
                    items:
                      description: EgressRule tells the egress pods what to forward
                        for one NetworkEgress.
                      properties:
                        egress:
                          description: Egress is the NetworkEgress, as <namespace>/<name>.
                          type: string
                        host:
                          description: Host is the target's address or name.
                          type: string
                        ports:
                          description: Ports are the target's ports.
                          items:
                            description: ForwardedPort is a port of an egress, with
                              the port on which the egress pods listen for it.
                            properties:
                              localPort:
                                description: LocalPort is the port on the egress pods,
                                  which their NetworkPolicy names.
                                format: int32
                                type: integer
                              name:
                                description: Name is the port's name in the Service.
                                type: string
                              port:
                                description: Port is the port of the Service and of
                                  the target.
                                format: int32
                                type: integer
                              protocol:
                                description: Protocol is TCP or UDP.
                                enum:
                                - TCP
                                - UDP
                                type: string
                            required:
                            - localPort
                            - name
                            - port
                            - protocol
                            type: object
                          type: array
                      required:
                      - egress
                      - host
                      - ports
                      type: object
                    type: array
                  selector:
                    description: Selector selects the pods.
                    type: string
                  stalled:
                    description: Stalled says that a person must act on the reason.
                    type: boolean
                  unfitted:
                    description: Unfitted are the NetworkEgresses for whose rules
                      the pods have no room.
                    items:
                      type: string
                    type: array
                type: object
              existingPeerGroups:
                description: ExistingPeerGroups are those that existingPeers names.
                  With them, a group is taken out even while NetBird cannot list its
                  groups.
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
              formerPeerIDs:
                description: FormerPeerIDs are the peers that pods have left behind,
                  until they are gone from NetBird.
                items:
                  type: string
                type: array
              groupID:
                description: GroupID is the id of the routing peers' own group.
                type: string
              lastHandledReconcileAt:
                description: LastHandledReconcileAt is the last value of the annotation
                  reconcile.fluxcd.io/requestedAt that was acted on.
                type: string
              mode:
                description: Mode is the mode in effect.
                enum:
                - Privileged
                - NetAdmin
                - Rootless
                type: string
              networkID:
                description: NetworkID is the network's id in NetBird.
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation that the conditions
                  describe.
                format: int64
                type: integer
              peers:
                description: Peers lists the routing pods.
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
                description: Replicas is the number of routing pods.
                format: int32
                type: integer
              rolledOut:
                description: RolledOut is a digest of the last Deployment that became
                  fully available.
                type: string
              routingPeerID:
                description: RoutingPeerID is the id of the network's router entry
                  in NetBird.
                type: string
              selector:
                description: Selector selects the routing pods, for the scale subresource.
                type: string
              virtualAddresses:
                description: VirtualAddresses describes the use of addressRanges.
                properties:
                  assigned:
                    description: Assigned are the addresses that its resources have,
                      as runs of the form first-last.
                    items:
                      type: string
                    type: array
                  freed:
                    description: Freed are the last 1,000 addresses that were given
                      up, the oldest first. They are reused last, in this order.
                    items:
                      type: string
                    type: array
                  ranges:
                    description: Ranges has an entry for each range of the spec that
                      can be read.
                    items:
                      description: AddressRangeStatus describes one of a router's
                        addressRanges.
                      properties:
                        cidr:
                          description: CIDR is the range.
                          type: string
                        refusal:
                          description: Refusal says why it gives out no new address,
                            other than being full.
                          type: string
                        used:
                          description: Used is the number of its addresses that resources
                            have.
                          format: int32
                          type: integer
                      required:
                      - cidr
                      - used
                      type: object
                    type: array
                type: object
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
        type: object
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: .status.selector
        specReplicasPath: .spec.workloadOverride.replicas
        statusReplicasPath: .status.replicas
      status: {}
