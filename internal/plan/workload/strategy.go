package workload

import (
	"cmp"
	"regexp"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

var (
	percentage = regexp.MustCompile(`^[0-9]+%$`)
	zero       = regexp.MustCompile(`^0+%?$`)
)

// deploymentStrategy starts a new pod before an old one goes, unless the override says otherwise.
func deploymentStrategy(strategyPath *field.Path, override *v1alpha1.RolloutStrategy) (*appsv1ac.DeploymentStrategyApplyConfiguration, error) {
	wanted := ptr.Deref(override, v1alpha1.RolloutStrategy{})
	kind := appsv1.DeploymentStrategyType(cmp.Or(wanted.Type, v1alpha1.RollingUpdateStrategy))
	strategy := appsv1ac.DeploymentStrategy().WithType(kind)
	switch {
	case kind == appsv1.RollingUpdateDeploymentStrategyType:
		limits, err := rollingUpdate(strategyPath.Child("rollingUpdate"), ptr.Deref(wanted.RollingUpdate, v1alpha1.RollingUpdate{}))
		return strategy.WithRollingUpdate(limits), err
	case kind != appsv1.RecreateDeploymentStrategyType:
		return nil, problem.Invalid(strategyPath.Child("type").String(), "must be RollingUpdate or Recreate")
	case wanted.RollingUpdate != nil:
		return nil, problem.Invalid(strategyPath.Child("rollingUpdate").String(), "remove it, or set type to RollingUpdate")
	default:
		return strategy, nil
	}
}

func rollingUpdate(path *field.Path, wanted v1alpha1.RollingUpdate) (*appsv1ac.RollingUpdateDeploymentApplyConfiguration, error) {
	surge, unavailable := ptr.Deref(wanted.MaxSurge, intstr.FromInt32(1)), intstr.FromInt32(0)
	if isZero(surge) {
		unavailable = intstr.FromInt32(1)
	}
	unavailable = ptr.Deref(wanted.MaxUnavailable, unavailable)
	const form = "must be a number of pods, such as 1, or a percentage, such as 25%%"
	switch {
	case !isAmount(surge):
		return nil, problem.Invalid(path.Child("maxSurge").String(), form)
	case !isAmount(unavailable):
		return nil, problem.Invalid(path.Child("maxUnavailable").String(), form)
	case isZero(surge) && isZero(unavailable):
		return nil, problem.Invalid(path.String(), "no pod could be replaced, so set maxSurge or maxUnavailable to 1")
	}
	return appsv1ac.RollingUpdateDeployment().WithMaxSurge(surge).WithMaxUnavailable(unavailable), nil
}

func isAmount(value intstr.IntOrString) bool {
	return value.Type == intstr.Int && value.IntVal >= 0 || percentage.MatchString(value.StrVal)
}

func isZero(value intstr.IntOrString) bool { return zero.MatchString(value.String()) }
