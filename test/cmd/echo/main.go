// Command echo is the application behind the Services of the real tests. It answers HTTP with its host
// name, or at /headers with the request's, on ports 8080 and 8081 and with a self-signed certificate on 8443.
// It sends back what it gets on TCP port 7000 and UDP ports 7000 and 7001.
// With the arguments stream or connect, an address and a duration, it is a load on that port instead.
package main

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
)

func main() {
	if len(os.Args) == 4 {
		if err := load(os.Args[1], os.Args[2], os.Args[3]); err != nil {
			log.Fatal(err)
		}
		return
	}
	hostname, err := os.Hostname()
	if err != nil {
		log.Fatal(err)
	}
	page := http.NewServeMux()
	page.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintln(w, "Hello from", hostname) })
	page.HandleFunc("/headers", func(w http.ResponseWriter, r *http.Request) { _ = r.Header.Write(w) })
	failed := make(chan error)
	go func() { failed <- http.ListenAndServe(":8080", page) }()
	go func() { failed <- http.ListenAndServe(":8081", page) }()
	go func() { failed <- serveSelfSigned(":8443", page) }()
	go func() { failed <- echoTCP(":7000") }()
	go func() { failed <- echoUDP(":7000") }()
	go func() { failed <- echoUDP(":7001") }()
	log.Fatal(<-failed)
}

func serveSelfSigned(address string, page http.Handler) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: page}}
	server.StartTLS()
	select {}
}

func echoTCP(address string) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	for {
		connection, err := listener.Accept()
		if err != nil {
			return err
		}
		go func() {
			_, _ = io.Copy(connection, connection)
			_ = connection.Close()
		}()
	}
}

func echoUDP(address string) error {
	socket, err := net.ListenPacket("udp", address)
	if err != nil {
		return err
	}
	for buffer := make([]byte, 1500); ; {
		size, sender, err := socket.ReadFrom(buffer)
		if err != nil {
			return err
		}
		_, _ = socket.WriteTo(buffer[:size], sender)
	}
}
