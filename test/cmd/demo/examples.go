package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

// readExamples returns the objects of examples/*.yaml, with the namespaces first.
func readExamples() ([]*unstructured.Unstructured, error) {
	dir, err := cluster.RepositoryPath("examples")
	if err != nil {
		return nil, err
	}
	paths, err := filepath.Glob(filepath.Join(dir, "*.yaml"))
	if err != nil {
		return nil, err
	}
	var namespaces, others []*unstructured.Unstructured
	for _, path := range paths {
		manifest, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		objects, err := cluster.Decode(string(manifest))
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", path, err)
		}
		for _, object := range objects {
			switch object.GetKind() {
			case "Kustomization":
			case "Namespace":
				namespaces = append(namespaces, object)
			default:
				others = append(others, object)
			}
		}
	}
	if len(others) == 0 {
		return nil, fmt.Errorf("%s holds no examples", dir)
	}
	return append(namespaces, others...), nil
}

func (s *stage) applyExamples(ctx context.Context) ([]*unstructured.Unstructured, error) {
	examples, err := readExamples()
	if err != nil {
		return nil, err
	}
	for _, object := range examples {
		if err := s.cluster.ApplyObject(ctx, metav1.NamespaceDefault, object); err != nil {
			return nil, err
		}
		fmt.Println(describe(object))
	}
	return examples, nil
}

func (s *stage) awaitReady(ctx context.Context) error {
	progress := newProgress()
	return await(ctx, "every object to be Ready", func(ctx context.Context) (bool, error) {
		objects, err := s.cluster.OperatorObjects(ctx, metav1.NamespaceAll)
		if err != nil {
			return false, err
		}
		allReady := true
		for _, object := range objects {
			status, err := cluster.ReadStatus(&object)
			if err != nil {
				return false, err
			}
			progress.note(describe(&object), summarise(status))
			allReady = allReady && status.Ready()
		}
		// The peers are read first, so that none is of a Deployment that is not counted yet.
		peers, err := s.netbird.Peers().List(ctx)
		var deployments appsv1.DeploymentList
		if err := s.cluster.Client.List(ctx, &deployments, client.MatchingLabelsSelector{Selector: names.AnyPeerSet()}); err != nil {
			return false, err
		}
		var wantedPeers int
		for _, deployment := range deployments.Items {
			wantedPeers += int(*deployment.Spec.Replicas)
		}
		connected := len(slices.DeleteFunc(peers, func(peer netbirdserver.Peer) bool { return !peer.Connected }))
		progress.note("NetBird", fmt.Sprintf("%d of %d peers connected", connected, wantedPeers))
		return allReady && connected >= wantedPeers, err
	})
}

func (s *stage) deleteExamples(ctx context.Context, examples []*unstructured.Unstructured) error {
	for _, object := range slices.Backward(examples) {
		if err := s.cluster.Client.Delete(ctx, object); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("delete %s: %w", describe(object), err)
		}
	}
	progress := newProgress()
	for _, object := range slices.Backward(examples) {
		err := await(ctx, describe(object)+" to go", func(ctx context.Context) (bool, error) {
			err := s.cluster.Client.Get(ctx, client.ObjectKeyFromObject(object), object)
			return err != nil, client.IgnoreNotFound(err)
		})
		if err != nil {
			return err
		}
		progress.note(describe(object), "gone")
	}
	return nil
}

func (s *stage) checkAccountEquals(ctx context.Context, before netbirdserver.Account) error {
	after, err := s.netbird.Snapshot(ctx)
	if err != nil {
		return err
	}
	if difference := cmp.Diff(before.Canonical(), after.Canonical()); difference != "" {
		return fmt.Errorf("the NetBird account is not as it was (-before +after):\n%s", difference)
	}
	fmt.Println("\nThe NetBird account is as it was before.")
	return nil
}

func await(ctx context.Context, what string, done wait.ConditionWithContextFunc) error {
	if err := wait.PollUntilContextTimeout(ctx, 250*time.Millisecond, 3*time.Minute, true, done); err != nil {
		return fmt.Errorf("wait for %s: %w", what, err)
	}
	return nil
}

func describe(object *unstructured.Unstructured) string {
	return object.GetKind() + " " + strings.TrimPrefix(client.ObjectKeyFromObject(object).String(), "/")
}

func summarise(status cluster.Status) string {
	if status.Ready() {
		return "Ready"
	}
	return status.Condition("Ready").Message
}

// progress prints a subject's state whenever it changes.
type progress struct {
	began  time.Time
	states map[string]string
}

func newProgress() progress { return progress{began: time.Now(), states: map[string]string{}} }

func (p progress) note(subject, state string) {
	if p.states[subject] != state {
		p.states[subject] = state
		fmt.Printf("%5.1fs  %s: %s\n", time.Since(p.began).Seconds(), subject, state)
	}
}
