package router

import (
	"errors"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/net/dns/dnsmessage"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
)

func TestAnswerIn(t *testing.T) {
	g, name := NewWithT(t), dnsmessage.MustNewName("wiki.corp.test.")
	header := dnsmessage.ResourceHeader{Name: name, Class: dnsmessage.ClassINET}
	want := []netip.Addr{netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("2001:db8::1")}
	message, err := (&dnsmessage.Message{
		Questions: []dnsmessage.Question{{Name: name, Type: dnsmessage.TypeA, Class: dnsmessage.ClassINET}},
		Answers: []dnsmessage.Resource{
			{Header: header, Body: &dnsmessage.CNAMEResource{CNAME: name}}, {Header: header, Body: &dnsmessage.AResource{A: want[0].As4()}}, {Header: header, Body: &dnsmessage.AAAAResource{AAAA: want[1].As16()}},
		},
	}).Pack()
	g.Expect(err).NotTo(HaveOccurred())
	udp4, tcp6 := make([]byte, 20+8), make([]byte, 40+32+2)
	udp4[0], udp4[9], tcp6[0], tcp6[6], tcp6[40+12] = 0x45, byte(table.UDP), 0x60, byte(table.TCP), 8<<4
	for _, headers := range [][]byte{udp4, tcp6} {
		packet := slices.Concat(headers, message)
		g.Expect(answerIn(packet)).To(Equal(dnsAnswer{"wiki.corp.test.", want}))
		for size := range packet {
			g.Expect(len(answerIn(packet[:size]).addresses)).To(BeNumerically("<", 2))
		}
	}
}

func TestReadLinks(t *testing.T) {
	const peers = `{"peers":{"total":3,"details":[{"netbirdIp":"100.64.0.1","status":"Connected","connectionType":"P2P","relayAddress":"rel://a",
		"fqdn":"proxy-d1.netbird.cloud","netbirdIpv6":"fd42::1"},
		{"netbirdIp":"100.64.0.2","status":"Connected","connectionType":"Relayed"},{"netbirdIp":"","status":"Idle","connectionType":"Relayed"}]},"relays":{"details":[{}]}}`
	for text, want := range map[string]*peerLinks{
		peers:                        {direct: 1, relayed: []netip.Addr{netip.MustParseAddr("100.64.0.2")}, proxies: []netip.Addr{netip.MustParseAddr("100.64.0.1"), netip.MustParseAddr("fd42::1")}},
		`{"peers":{"details":null}}`: {}, peers[:90]: nil, "": nil,
	} {
		g, path := NewWithT(t), filepath.Join(t.TempDir(), "status.json")
		g.Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
		if want == nil {
			g.Expect(readLinks(path)).Error().To(HaveOccurred(), text)
		} else {
			g.Expect(readLinks(path)).To(Equal(*want), text)
		}
	}
}

func TestTheStateOutlastsARestart(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	last, domains, err := loadState(dir)
	g.Expect(last, err).To(Equal(&table.Table{}))
	domains["pods.shop.svc.cluster.local"] = table.Addresses{Former: []netip.Addr{netip.MustParseAddr("10.244.0.1")}}
	g.Expect(errors.Join(saveDomains(dir, domains), replaceFile(filepath.Join(dir, table.Key), tableOf(adaToDB).Encode()))).To(Succeed())
	last, again, err := loadState(dir)
	g.Expect(last, err).To(Equal(tableOf(adaToDB)))
	g.Expect(again).To(Equal(domains))
}
