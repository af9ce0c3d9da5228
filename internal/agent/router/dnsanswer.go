package router

import (
	"net/netip"

	"golang.org/x/net/dns/dnsmessage"
	"golang.org/x/net/ipv4"
	"golang.org/x/net/ipv6"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
)

// forwarderPort is where NetBird's client answers laptops for its domain resources.
const forwarderPort = 22054

// dnsAnswer is a name, and the addresses that the client has opened for it.
type dnsAnswer struct {
	name      string
	addresses []netip.Addr
}

// answerIn reads an IP packet that the client has sent. Of an answer that is cut short, it returns what is there.
func answerIn(packet []byte) (answer dnsAnswer) {
	var parser dnsmessage.Parser
	if _, err := parser.Start(messageIn(packet)); err != nil {
		return answer
	}
	questions, err := parser.AllQuestions()
	if err != nil || len(questions) == 0 {
		return answer
	}
	for answer.name = questions[0].Name.String(); ; {
		record, err := parser.Answer()
		if err != nil {
			return answer
		}
		switch body := record.Body.(type) {
		case *dnsmessage.AResource:
			answer.addresses = append(answer.addresses, netip.AddrFrom4(body.A))
		case *dnsmessage.AAAAResource:
			answer.addresses = append(answer.addresses, netip.AddrFrom16(body.AAAA).Unmap())
		}
	}
}

func messageIn(packet []byte) []byte {
	const udpHeader, tcpHeader, lengthPrefix = 8, 20, 2
	if len(packet) < ipv6.HeaderLen {
		return nil
	}
	start, protocol := ipv6.HeaderLen, table.Protocol(packet[6])
	if packet[0]>>4 == ipv4.Version {
		start, protocol = int(packet[0]&0x0f)*4, table.Protocol(packet[9])
	}
	if protocol == table.TCP && len(packet) >= start+tcpHeader {
		start += int(packet[start+12]>>4)*4 + lengthPrefix
	} else {
		start += udpHeader
	}
	return packet[min(start, len(packet)):]
}
