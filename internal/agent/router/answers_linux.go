package router

import (
	"context"
	"errors"
	"fmt"

	"github.com/mdlayher/netlink"
	"github.com/ti-mo/netfilter"
	"golang.org/x/sys/unix"
)

// From the kernel's nfnetlink_log.h.
const (
	logMessageConfig                     = 1
	logConfigCommand, logConfigMode      = 1, 2
	logCommandBind, logCopyPacket        = 1, 2
	logAttributePayload, eventBufferSize = 9, 2 << 20
)

// listenForAnswers subscribes to copies of the client's DNS answers. They are the only record of which addresses it opens that is the same for both of its firewalls.
func listenForAnswers() (*netlink.Conn, error) {
	socket, err := netlink.Dial(unix.NETLINK_NETFILTER, nil)
	if err != nil {
		return nil, fmt.Errorf("listening for DNS answers: %w", err)
	}
	request, err := netfilter.MarshalNetlink(
		netfilter.Header{SubsystemID: netfilter.NFSubsysULOG, MessageType: logMessageConfig, ResourceID: answersGroup, Flags: netlink.Request | netlink.Acknowledge},
		[]netfilter.Attribute{{Type: logConfigCommand, Data: []byte{logCommandBind}}, {Type: logConfigMode, Data: append(netfilter.Uint32Bytes(0xffff), logCopyPacket, 0)}})
	if err == nil {
		_, err = socket.Execute(request)
	}
	if err = errors.Join(err, socket.SetReadBuffer(eventBufferSize), socket.SetOption(netlink.NoENOBUFS, true)); err != nil {
		return nil, errors.Join(fmt.Errorf("listening for DNS answers: %w", err), socket.Close())
	}
	return socket, nil
}

func readAnswers(ctx context.Context, socket *netlink.Conn, answers chan<- dnsAnswer) error {
	context.AfterFunc(ctx, func() { _ = socket.Close() })
	for {
		for message, err := range socket.ReceiveIter() {
			if ctx.Err() != nil {
				return nil
			} else if err != nil {
				return fmt.Errorf("reading DNS answers: %w", err)
			}
			_, attributes, _ := netfilter.UnmarshalNetlink(message)
			for _, attribute := range attributes {
				if attribute.Type != logAttributePayload {
					continue
				}
				if answer := answerIn(attribute.Data); len(answer.addresses) > 0 {
					select {
					case answers <- answer:
					case <-ctx.Done():
					}
				}
			}
		}
	}
}
