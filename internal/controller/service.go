package controller

import (
	"cmp"
	"context"
	"slices"

	"github.com/fluxcd/pkg/runtime/conditions"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	acv1alpha1 "github.com/netbird-operator/netbird-operator/pkg/applyconfigurations/api/v1alpha1"
)

// serviceReconciler gives each annotated Service a NetworkResource. It never writes to the Service.
type serviceReconciler struct {
	*operator
	// told is what each Service's Events have said, so that they say it once. There is one worker.
	told map[client.ObjectKey][]string
}

func (o *operator) registerServices(mgr manager.Manager) error {
	annotated := func(service client.Object) bool {
		asked := parseExposure(service.GetAnnotations())
		return asked.wanted || len(asked.mistakes) > 0
	}
	relevant := predicate.NewPredicateFuncs(annotated)
	relevant.UpdateFunc = func(update event.UpdateEvent) bool { return annotated(update.ObjectOld) || annotated(update.ObjectNew) }
	// The resource has the Service's name, whether it is ours or is in the way.
	sameName := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, resource client.Object) []reconcile.Request {
		key, service := client.ObjectKeyFromObject(resource), &corev1.Service{}
		if found, _ := read(ctx, o.client, key, service); (found && annotated(service)) || isServiceChild(resource) {
			return []reconcile.Request{{NamespacedName: key}}
		}
		return nil
	})
	return builder.ControllerManagedBy(mgr).Named("service").
		For(&corev1.Service{}, builder.WithPredicates(relevant)).
		Watches(&v1alpha1.NetworkResource{}, sameName).
		Complete(&serviceReconciler{operator: o, told: map[client.ObjectKey][]string{}})
}

// fromServiceLabel marks a NetworkResource that was made from annotations. Unlike the owner reference, it survives a restore.
const fromServiceLabel = "netbird.io/from-service"

func isServiceChild(resource client.Object) bool {
	return resource.GetLabels()[fromServiceLabel] == "true"
}

type notice struct{ reason, message string }

func (s *serviceReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	key, service, resource := request.NamespacedName, &corev1.Service{}, &v1alpha1.NetworkResource{}
	found, err := read(ctx, s.client, key, service)
	if !found || isDeleting(service) {
		// The garbage collector deletes the resource.
		delete(s.told, key)
		return reconcile.Result{}, err
	}
	if _, err := read(ctx, s.client, key, resource); err != nil {
		return reconcile.Result{}, err
	}
	asked := parseExposure(service.Annotations)
	notices, err := s.expose(ctx, service, asked, resource)
	for _, mistake := range asked.mistakes {
		notices = append(notices, notice{invalidAnnotation, mistake})
	}
	s.tell(service, notices)
	return reconcile.Result{}, err
}

func (s *serviceReconciler) expose(ctx context.Context, service *corev1.Service, asked exposure, resource *v1alpha1.NetworkResource) ([]notice, error) {
	exists := resource.UID != ""
	switch {
	case !asked.wanted && isServiceChild(resource):
		return nil, deleteOnce(ctx, s.client, resource)
	case !asked.wanted:
		return nil, nil
	case exists && !isServiceChild(resource):
		return []notice{{v1alpha1.ReasonChildConflict, describe(resource) + " exists and is someone else's, so the annotations have no effect. Delete one or the other"}}, nil
	case asked.router.Name == "" && !exists:
		return nil, nil
	case asked.router.Name == "":
		// A typo does not take the Service off the network, and does not keep a removed group in either.
		asked.router = resource.Spec.NetworkRouterRef
	}

	spec := acv1alpha1.NetworkResourceSpec().WithServiceRef(acv1alpha1.LocalReference().WithName(service.Name)).WithDNSAliases(asked.aliases...).
		WithNetworkRouterRef(acv1alpha1.RouterReference().WithName(asked.router.Name).WithNamespace(cmp.Or(asked.router.Namespace, service.Namespace)))
	if len(asked.groups) > 0 {
		access := acv1alpha1.Access()
		for _, group := range asked.groups {
			access.WithFrom(acv1alpha1.Source().WithName(group))
		}
		spec.WithAccess(access)
	}
	desired := acv1alpha1.NetworkResource(service.Name, service.Namespace).WithSpec(spec).
		WithLabels(s.childLabels()).WithLabels(map[string]string{fromServiceLabel: "true"})
	current, err := applyChild(ctx, s.client, service, desired, resource)
	if err != nil {
		return []notice{{v1alpha1.ReasonRetrying, err.Error()}}, err
	}
	ready := conditions.Get(resource, v1alpha1.ReadyCondition)
	passing := []string{v1alpha1.ReasonWaitingForChild, v1alpha1.ReasonResourceNotFound, v1alpha1.ReasonRateLimited, v1alpha1.ReasonRetrying, v1alpha1.ReasonDeleting}
	if !current || !hasReported(resource) || conditions.IsReady(resource) || slices.Contains(passing, ready.Reason) {
		return nil, nil
	}
	return []notice{{ready.Reason, describe(resource) + ": " + ready.Message}}, nil
}

func (s *serviceReconciler) tell(service *corev1.Service, notices []notice) {
	key := client.ObjectKeyFromObject(service)
	before := s.told[key]
	delete(s.told, key)
	for _, next := range notices {
		if !slices.Contains(before, next.message) {
			s.Recorder.Event(service, corev1.EventTypeWarning, next.reason, next.message)
		}
		s.told[key] = append(s.told[key], next.message)
	}
}
