package networkrouter

import (
	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/accountwarning"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

const peerApprovalSetting = "peer_approval_enabled"

func (r *routerPlanner) warnOfAccount() {
	warnOfPeerApproval(r.p, r.router.Status.GroupID)
	accountwarning.TokenExpiry(r.p)
}

func warnOfPeerApproval(p *plan.Planner, groupID string) {
	var waiting []string
	for _, peer := range accountwarning.PeersIn(p, groupID) {
		if peer.ApprovalRequired {
			waiting = append(waiting, peer.Hostname)
		}
	}
	switch settings, pending := p.View.Settings(); {
	case len(waiting) > 0:
		p.Warn(v1alpha1.ReasonPeerApprovalRequired, "these peers route nothing until they are approved in NetBird: %s", problem.Summarize(plan.Sorted(waiting), ", ")).
			WithFix("Approve them, or turn peer approval (%s) off, since each new pod is a new peer", peerApprovalSetting)
	case pending:
		accountwarning.Keep(p, v1alpha1.ReasonPeerApprovalRequired)
	case settings.PeerApproval:
		p.Warn(v1alpha1.ReasonPeerApprovalRequired,
			"peer approval is on in the NetBird account (%s), so a new pod routes nothing until its peer is approved", peerApprovalSetting).
			WithFix("Approve each new peer, also during a rollout, or turn peer approval off")
	}
}
