package testbed

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// The network of StartOffice, and its one server.
const (
	OfficeSubnet = "192.168.10.0/24"
	OfficeServer = "192.168.10.53"
	OfficeDomain = "corp.example.com"
)

// StartOffice returns a peer that has a second network to itself. The server there runs test/cmd/echo,
// and a DNS server that has its address under files.<OfficeDomain>.
func (b *Testbed) StartOffice(groupID string) (gateway *Laptop) {
	GinkgoHelper()
	gateway = b.StartLaptop(LaptopOptions{GroupID: groupID})
	server := b.startHost(fmt.Sprint("files-", b.laptops), "")
	sandbox.Shell(`ip link add lan netns "$1" type veth peer name eth0 netns "$2"`, gateway.pid(), server.pid())
	gateway.Shell(`ip address add 192.168.10.1/24 dev lan; ip link set lan up`)
	server.Shell(`ip link set lo up; ip address add "$1/24" dev eth0; ip link set eth0 up`, OfficeServer)
	server.writeFile("/run/Corefile", fmt.Sprintf("%s {\n hosts /dev/null {\n %s files.%[1]s\n ttl 1\n }\n}\n", OfficeDomain, OfficeServer))
	server.start("coredns", nil, testenv.Must(cluster.Tool("coredns")), "-conf", "/run/Corefile")
	server.start("echo", nil, EchoPath())
	return gateway
}
