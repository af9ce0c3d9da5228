package controller

import (
	"context"
	"errors"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/names"
	"github.com/netbird-operator/netbird-operator/internal/workload"
	acv1alpha1 "github.com/netbird-operator/netbird-operator/pkg/applyconfigurations/api/v1alpha1"
)

func (o *operator) routerKind() lifecycle.Kind[*v1alpha1.NetworkRouter] {
	with := func(run func(*routerPass, context.Context) error) lifecycle.Step[*v1alpha1.NetworkRouter] {
		return step(o, func(ctx context.Context, p *pass, router *v1alpha1.NetworkRouter) error {
			return run(&routerPass{pass: p, router: router, childName: names.RouterChild(router.Name)}, ctx)
		})
	}
	return lifecycle.Kind[*v1alpha1.NetworkRouter]{
		Name: v1alpha1.NetworkRouterKind, New: func() *v1alpha1.NetworkRouter { return &v1alpha1.NetworkRouter{} },
		Workers:   4,
		Reconcile: with((*routerPass).reconcile),
		Enforce:   with((*routerPass).leaveForbiddenGroups),
		Finalize:  with((*routerPass).finalize),
		Release:   o.releaseRouter,
	}
}

type routerPass struct {
	*pass
	router    *v1alpha1.NetworkRouter
	childName string
}

// reconcile goes on after an error from NetBird, so that the pods can be scaled and updated during an outage.
func (r *routerPass) reconcile(ctx context.Context) error {
	deployment, group := &appsv1.Deployment{}, &v1alpha1.Group{}
	if _, err := r.getChild(ctx, r.childName, deployment); err != nil {
		return err
	}
	if _, err := r.getChild(ctx, r.childName, group); err != nil {
		return err
	}
	if err := r.checkEgress(ctx, deployment); err != nil {
		return err
	}

	network, groupName, networkErr := r.ensureNetwork(ctx, group)
	if groupName == "" {
		return networkErr
	}
	groupID, groupErr := r.applyGroup(ctx, group, groupName)
	groupsHash, keyErr := r.applyKey(ctx, groupID, deployment)
	var entryErr error
	if networkErr == nil && groupID != "" {
		entryErr = r.ensureEntry(ctx, network, groupID)
	}
	return errors.Join(networkErr, groupErr, keyErr, entryErr, r.reportZone(ctx), r.runPods(ctx, deployment, groupsHash))
}

// applyGroup returns the id of the peers' group, once the child has one.
func (r *routerPass) applyGroup(ctx context.Context, group *v1alpha1.Group, name string) (id string, err error) {
	desired := acv1alpha1.Group(r.childName, r.router.Namespace).WithLabels(r.childLabels()).WithSpec(
		acv1alpha1.GroupSpec().WithName(name).WithOwnership(v1alpha1.OwnershipOwn).WithDeletionPolicy(r.router.Spec.DeletionPolicy))
	current, err := applyChild(ctx, r.client, r.router, desired, group)
	if err != nil {
		return "", err
	}
	if group.Status.GroupID != "" {
		r.router.Status.GroupID = group.Status.GroupID
	}
	return group.Status.GroupID, childProblem(group, r.childName, current)
}

// applyKey returns a digest of the key's groups, once it has the peers' own. A key's groups reach
// only new peers, so the digest goes in the pod template.
func (r *routerPass) applyKey(ctx context.Context, groupID string, deployment *appsv1.Deployment) (groupsHash string, err error) {
	key := &v1alpha1.SetupKey{}
	found, err := r.getChild(ctx, r.childName, key)
	if err != nil || (!found && groupID == "") {
		return "", err
	}
	// A taken-over key keeps its name: another name would be another key.
	name := r.childName
	if found {
		name = key.Spec.Name
	}
	spec := acv1alpha1.SetupKeySpec().WithName(name).WithEphemeral(true).WithDeletionPolicy(r.router.Spec.DeletionPolicy).
		WithAutoGroups(groupReferenceConfiguration(v1alpha1.GroupReference{LocalRef: &v1alpha1.LocalReference{Name: r.childName}}))
	for _, ref := range r.router.Spec.Groups {
		spec.WithAutoGroups(groupReferenceConfiguration(ref))
	}
	desired := acv1alpha1.SetupKey(r.childName, r.router.Namespace).WithLabels(r.childLabels()).WithSpec(spec)
	current, err := applyChild(ctx, r.client, r.router, desired, key)
	if err != nil {
		return "", err
	}
	if current && hasReported(key) && slices.Contains(key.Status.GroupIDs, groupID) {
		groupsHash = r.groupsHash(ctx, key, deployment)
	}
	return groupsHash, childProblem(key, r.childName, current)
}

// runPods applies the workload and reports on it. Without a digest of the groups, running pods keep theirs.
func (r *routerPass) runPods(ctx context.Context, deployment *appsv1.Deployment, groupsHash string) error {
	if groupsHash == "" {
		groupsHash = deployment.Spec.Template.Annotations[workload.GroupsHashAnnotation]
	}
	desired, err := workload.Build(r.router, r.Workload, groupsHash)
	var current bool
	switch {
	case err != nil:
		err = lifecycle.Stalled(v1alpha1.ReasonInvalidOverride, "%v", err)
	case groupsHash == "":
		err = lifecycle.Progressing(v1alpha1.ReasonWaitingForChild, "the pods wait for their setup key")
	default:
		current, err = r.applyWorkload(ctx, desired, deployment)
	}
	if hasReason(err, v1alpha1.ReasonInvalidOverride) {
		err = errors.Join(err, r.leaveForbiddenGroups(ctx))
	}
	for _, warning := range desired.Warnings {
		r.Warn(v1alpha1.ReasonOverrideIgnored, "%s", warning)
	}
	if deployment.UID == "" && err != nil {
		return err
	}
	return errors.Join(err, r.reportPods(ctx, deployment, current || err != nil))
}

// applyWorkload says whether the Deployment, as it was read, is current.
func (r *routerPass) applyWorkload(ctx context.Context, desired workload.Workload, deployment *appsv1.Deployment) (bool, error) {
	caName := names.RouterCASecret(r.router.Name)
	if err := applyOrDelete(ctx, r.pass, caName, desired.CASecret, &corev1.Secret{}); err != nil {
		return false, err
	}
	current, err := applyChild(ctx, r.client, r.router, desired.Deployment, deployment)
	if err == nil {
		r.router.Status.Mode = desired.Mode
		err = applyOrDelete(ctx, r.pass, r.childName, desired.PDB, &policyv1.PodDisruptionBudget{})
	}
	if apierrors.IsInvalid(err) {
		return false, lifecycle.Stalled(v1alpha1.ReasonInvalidOverride, "the API server refuses the result of spec.workloadOverride: %v", err)
	}
	return current, err
}

// reportZone only warns: the pods and the network do not need the zone.
func (r *routerPass) reportZone(ctx context.Context) error {
	zone, err := r.zoneOf(ctx, r.router)
	if err != nil && !isProblem(err) {
		return err
	}
	r.router.Status.DNSZoneID, r.router.Status.DNSDomain = zone.ID, zone.Domain
	if problem, ok := errors.AsType[*lifecycle.Problem](err); ok {
		r.Warn(problem.Reason, "%s", problem.Message)
	}
	return nil
}

// zoneOf returns the zone that a router's dnsZoneRef matches, or none if it has no dnsZoneRef.
func (p *pass) zoneOf(ctx context.Context, router *v1alpha1.NetworkRouter) (account.Zone, error) {
	if router.Spec.DNSZoneRef == nil {
		return account.Zone{}, nil
	}
	zones, err := p.netbird.Zones(ctx)
	if err != nil {
		return account.Zone{}, err
	}
	name := router.Spec.DNSZoneRef.Name
	switch matches := zones.Matching(name); len(matches) {
	case 1:
		return matches[0], nil
	case 0:
		p.missed(account.Zones)
		return account.Zone{}, lifecycle.Waiting(v1alpha1.ReasonZoneNotFound,
			"no zone in NetBird has the domain or the name %q, which is the dnsZoneRef of %s. Declare a DNSZone for it", name, describe(router))
	default:
		return account.Zone{}, lifecycle.Stalled(v1alpha1.ReasonAmbiguousName,
			"%d zones in NetBird match %q, the dnsZoneRef of %s. Give the exact domain", len(matches), name, describe(router))
	}
}
