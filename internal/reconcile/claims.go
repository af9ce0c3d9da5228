package reconcile

import (
	"sync"

	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// claimLocks keeps two passes from both finding a DNS name or an address free. NetBird would take both their writes.
type claimLocks struct {
	mu      sync.Mutex
	holders map[string]*convergence
}

// lock takes all the names or none, without waiting. It returns those that it newly took.
func (l *claimLocks) lock(holder *convergence, names []string) (taken []string, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, name := range names {
		if other := l.holders[name]; other != nil && other != holder {
			return nil, problem.Raced("another object is working on one of the DNS names, addresses or ids")
		}
	}
	if l.holders == nil {
		l.holders = map[string]*convergence{}
	}
	for _, name := range names {
		if l.holders[name] == nil {
			l.holders[name], taken = holder, append(taken, name)
		}
	}
	return taken, nil
}

func (l *claimLocks) isHeldByOther(asker *convergence, name string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.holders[name] != nil && l.holders[name] != asker
}

func (l *claimLocks) unlock(names []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, name := range names {
		delete(l.holders, name)
	}
}
