package stub

import (
	"context"
	"net"
	"net/http"
	"testing"
	"testing/synctest"

	"terraform-provider-template/internal/runtime/transport"
)

// Run is t.Run with a clock of its own, which jumps ahead whenever all wait. Its servers must come from Listen or Serve.
func Run(t *testing.T, name string, test func(*testing.T)) {
	t.Helper()
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

// Listen serves a handler until its test ends, and returns the options of a client that reaches it.
// The connections are pipes, since the clock of package synctest stands still while anything reads a socket.
func Listen(t testing.TB, handler http.Handler) transport.Options {
	listener := &pipes{accepted: make(chan net.Conn), closed: make(chan struct{})}
	server, pool := &http.Server{Handler: handler}, &http.Transport{DialContext: listener.dial}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() {
		pool.CloseIdleConnections()
		_ = server.Close()
	})
	return transport.Options{Endpoint: "http://" + listener.Addr().String(), Wrap: func(http.RoundTripper) http.RoundTripper { return pool }}
}

type pipes struct {
	accepted chan net.Conn
	closed   chan struct{}
}

func (p *pipes) dial(context.Context, string, string) (net.Conn, error) {
	client, server := net.Pipe()
	select {
	case p.accepted <- server:
		return client, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *pipes) Accept() (net.Conn, error) {
	select {
	case connection := <-p.accepted:
		return connection, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *pipes) Close() error {
	close(p.closed)
	return nil
}

// Addr only gives the endpoint a form. No socket is opened.
func (p *pipes) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 1} }
