package router

import (
	"fmt"
	"slices"

	"github.com/google/nftables"
	"github.com/google/nftables/expr"
	"go4.org/netipx"
	"golang.org/x/sys/unix"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
)

var filterTable = &nftables.Table{Family: nftables.TableFamilyINet, Name: "netbird-agent-filter"}

// installFilter replaces the kernel's rules for new flows. An accept only ends this table: NetBird's rules still decide.
func installFilter(filter table.Filter, device string) error {
	if len(filter.Closed)+len(filter.Expired)+len(filter.Lost) == 0 {
		return removing(filterTable).commit()
	}
	b := &filterBatch{batch: replacing(filterTable), filter: filter, groups: map[string]*nftables.Set{}}
	judge, granted, refuse, ignore := b.chain("judge"), b.chain("granted"), b.chain("refuse"), b.chain("ignore")
	notLocal := do(&expr.Fib{Register: 1, FlagDADDR: true, ResultADDRTYPE: true}, &expr.Cmp{Op: expr.CmpOpNeq, Register: 1, Data: native(unix.RTN_LOCAL)})
	b.rule(b.hook("prerouting", nftables.ChainHookPrerouting, refusalPriority),
		ctLacks(expr.CtKeySTATE, expr.CtStateBitESTABLISHED|expr.CtStateBitRELATED), deviceIs(expr.MetaKeyIIFNAME, device), notLocal, jump(judge))
	b.rule(refuse, jump(granted))
	b.rule(refuse, reset())
	b.rule(refuse, do(&expr.Verdict{Kind: expr.VerdictDrop}))
	b.rule(ignore, jump(granted))
	// In silence, so that a first packet that outruns a new grant is sent again.
	b.rule(ignore, do(&expr.Verdict{Kind: expr.VerdictDrop}))
	for _, f := range families {
		b.matches(granted, f, filter.Granted, do(&expr.Verdict{Kind: expr.VerdictAccept}))
		b.matches(judge, f, filter.Expired, jump(refuse))
		b.matches(judge, f, filter.Lost, jump(ignore))
		if closed := b.destinationIn(f, "closed", filter.Closed); closed != nil {
			b.rule(judge, closed, jump(ignore))
		}
	}
	return b.commit()
}

type filterBatch struct {
	*batch
	filter table.Filter
	groups map[string]*nftables.Set
	// matched gives each match's set a name of its own.
	matched int
}

func (b *filterBatch) matches(chain *nftables.Chain, f family, matches []table.Match, verdict []expr.Any) {
	for _, match := range matches {
		b.matched++
		if destination := b.destinationIn(f, fmt.Sprint("match-", b.matched, "-v"), match.Destinations); destination != nil {
			b.rule(chain, destination, portsAre(f, match.Ports), f.load(f.source), in(b.group(f, match.Group)), verdict)
		}
	}
}

func (b *filterBatch) group(f family, group int32) *nftables.Set {
	name := fmt.Sprint("group-", group, "-v", f.suffix)
	if b.groups[name] == nil {
		var elements []nftables.SetElement
		for _, address := range b.filter.Groups[group] {
			if f.has(address) {
				elements = append(elements, nftables.SetElement{Key: address.AsSlice()})
			}
		}
		b.groups[name] = b.set(&nftables.Set{Name: name, KeyType: f.keyType}, elements)
	}
	return b.groups[name]
}

// destinationIn is nil if no range is of the family.
func (b *filterBatch) destinationIn(f family, name string, ranges []netipx.IPRange) []expr.Any {
	switch ranges = slices.DeleteFunc(slices.Clone(ranges), func(each netipx.IPRange) bool { return !f.has(each.From()) }); len(ranges) {
	case 0:
		return nil
	case 1:
		return append(f.load(f.destination), &expr.Range{Op: expr.CmpOpEq, Register: 1, FromData: ranges[0].From().AsSlice(), ToData: ranges[0].To().AsSlice()})
	}
	var elements []nftables.SetElement
	for _, each := range ranges {
		elements = append(elements, nftables.SetElement{Key: each.From().AsSlice()})
		if end := each.To().Next(); end.IsValid() {
			elements = append(elements, nftables.SetElement{Key: end.AsSlice(), IntervalEnd: true})
		}
	}
	return append(f.load(f.destination), in(b.set(&nftables.Set{Name: name + f.suffix, KeyType: f.keyType, Interval: true}, elements))...)
}

func portsAre(f family, ports table.Ports) []expr.Any {
	switch ports.Protocol {
	case table.AnyProtocol:
		return nil
	case table.ICMP:
		return metaIs(expr.MetaKeyL4PROTO, f.icmp)
	default:
		return append(protocolIs(ports.Protocol), &expr.Payload{DestRegister: 1, Base: expr.PayloadBaseTransportHeader, Offset: 2, Len: 2},
			&expr.Range{Op: expr.CmpOpEq, Register: 1, FromData: portBytes(ports.First), ToData: portBytes(ports.Last)})
	}
}
