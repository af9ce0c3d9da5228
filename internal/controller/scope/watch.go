package scope

import "github.com/netbird-operator/netbird-operator/internal/wake"

// Watch has the object planned again when something changes that is neither in the cache nor in NetBird.
func (s *Scope) Watch(topic wake.Topic) { s.pass.Watcher.Watch(topic) }
