package account

// WatchMarked has the session's watcher woken when the answer of Account.Marked changes. It keeps nothing polled.
func (s *Session) WatchMarked() {
	a, ours := s.account, MarkedBy(s.account.cluster)
	s.watch(a.groups.topic(ours))
	s.watch(a.networks.topic(ours))
	s.watch(a.resources.topic(ours))
	s.watch(a.setupKeys.topic(ours))
	s.watch(a.zones.topic(ours))
	s.watch(a.policies.topic(ours))
	s.watch(a.proxyServices.topic(ours))
}
