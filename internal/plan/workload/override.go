package workload

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/netbird-operator/netbird-operator/internal/plan/podpatch"
)

var overridePath = field.NewPath("spec", "workloadOverride")

// overrideTemplate merges the user's patch into our template, and returns the finished template with any warnings.
func (p pods) overrideTemplate(templatePath *field.Path, raw *runtime.RawExtension) (*corev1ac.PodTemplateSpecApplyConfiguration, []string, error) {
	patch, err := podpatch.Parse(templatePath, raw)
	if err != nil {
		return nil, nil, err
	}
	patch, ignored := patch.WithoutContainers(p.legacyContainers...)
	var warnings []string
	for _, entry := range ignored {
		warnings = append(warnings, fmt.Sprintf("%s is ignored: these pods have no container %q, so remove the entry", entry.Path, entry.Name))
	}
	template, err := patch.Apply(p.template)
	if err != nil {
		return nil, nil, err
	}
	completePod(template.Spec)
	return template, warnings, cmp.Or(podpatch.Validate(templatePath, template), checkDaemonSocket(templatePath, &template.Spec.Containers[0]))
}
