package account

import (
	"context"
	"sync"
)

// keyLocks is a mutex for each key. The zero value is ready to use.
type keyLocks struct {
	mu sync.Mutex
	// released is closed when a key's holder lets go.
	released map[string]chan struct{}
}

// lock takes all the keys at once, so that callers need no order among them.
func (l *keyLocks) lock(ctx context.Context, keys []string) (unlock func(), err error) {
	own := make(chan struct{})
	for busy := l.tryLock(keys, own); busy != nil; busy = l.tryLock(keys, own) {
		select {
		case <-busy:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		for _, key := range keys {
			delete(l.released, key)
		}
		close(own)
	}, nil
}

func (l *keyLocks) tryLock(keys []string, own chan struct{}) (busy <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, key := range keys {
		if other := l.released[key]; other != nil {
			return other
		}
	}
	if l.released == nil {
		l.released = map[string]chan struct{}{}
	}
	for _, key := range keys {
		l.released[key] = own
	}
	return nil
}
