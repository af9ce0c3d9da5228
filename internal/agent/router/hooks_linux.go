package router

import (
	"errors"

	"github.com/google/nftables"
	"github.com/google/nftables/expr"
	"github.com/ti-mo/conntrack"
	"golang.org/x/sys/unix"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
)

var hooksTable = &nftables.Table{Family: nftables.TableFamilyINet, Name: "netbird-agent"}

const (
	// endedMark is on the conntrack entry of a TCP connection whose packets are answered with resets.
	endedMark = 0x4e42454e
	// answersGroup is the netfilter log group that gets the client's DNS answers.
	answersGroup = 20034
	// attemptsCounter counts new TCP connections, so that none is looked for while there are none.
	attemptsCounter = "attempts"

	beforeConntrack, beforeMasquerade = -400, 90
)

// installHooks sets up the rules that need no table.
func installHooks(device string) error {
	b := replacing(hooksTable)
	// A connection's bytes are counted only once some rule asks for them. The sysctl for that is read-only in a container.
	b.rule(b.chain("accounting"), do(&expr.Ct{Key: expr.CtKeyBYTES, Register: 1}, &expr.Cmp{Op: expr.CmpOpNeq, Register: 1, Data: make([]byte, 8)}))
	b.rule(b.hook("prerouting", nftables.ChainHookPrerouting, refusalPriority), do(&expr.Ct{Key: expr.CtKeyMARK, Register: 1}, equals(native(endedMark)...)), reset())

	output := b.hook("output", nftables.ChainHookOutput, beforeConntrack)
	b.rule(output, keepAliveRule())
	for _, protocol := range []table.Protocol{table.UDP, table.TCP} {
		b.rule(output, deviceIs(expr.MetaKeyOIFNAME, device), protocolIs(protocol), do(
			&expr.Payload{DestRegister: 1, Base: expr.PayloadBaseTransportHeader, Len: 2}, equals(portBytes(forwarderPort)...),
			&expr.Log{Key: 1<<unix.NFTA_LOG_GROUP | 1<<unix.NFTA_LOG_QTHRESHOLD, Group: answersGroup, QThreshold: 1}))
	}

	// Only what NetBird has let through gets this far.
	postrouting, sent, received := b.hook("postrouting", nftables.ChainHookPostrouting, beforeMasquerade), b.chain("sent"), b.chain("received")
	b.rule(postrouting, deviceIs(expr.MetaKeyIIFNAME, device), jump(sent))
	// What the pod itself sends has no incoming device.
	b.rule(postrouting, deviceIs(expr.MetaKeyOIFNAME, device), do(&expr.Meta{Key: expr.MetaKeyIIF, Register: 1}, &expr.Cmp{Op: expr.CmpOpNeq, Register: 1, Data: native(0)}), jump(received))
	isFirst := ctLacks(expr.CtKeySTATUS, uint32(conntrack.StatusConfirmed))
	b.AddObj(&nftables.CounterObj{Table: hooksTable, Name: attemptsCounter})
	b.rule(sent, isFirst, protocolIs(table.TCP), do(&expr.Objref{Type: int(nftables.ObjTypeCounter), Name: attemptsCounter}))
	for _, f := range families {
		count := func(kind counter) []expr.Any {
			set := b.set(counterSet(kind, f), nil)
			return do(&expr.Dynset{SrcRegKey: 1, SetName: set.Name, SetID: set.ID, Operation: unix.NFT_DYNSET_OP_ADD, Exprs: do(&expr.Counter{})})
		}
		b.rule(sent, isFirst, f.load(f.destination), count(connectionsCounter))
		b.rule(sent, f.load(f.destination), count(sentCounter))
		b.rule(received, f.load(f.source), count(receivedCounter))
	}
	return b.commit()
}

func removeRules() error {
	return errors.Join(removing(filterTable).commit(), removing(hooksTable).commit())
}
