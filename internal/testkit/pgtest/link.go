package pgtest

import (
	"bytes"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"
)

// Link is a proxy on loopback that stands for the network between a client and a server.
type Link struct {
	// Address is the host and port that lead to the server through it.
	Address string
	// RoundTrips counts the times that a client spoke first, or again after an answer.
	RoundTrips atomic.Int64
	// While Silent is set, connections stay open and all that is sent is lost.
	Silent atomic.Bool
	// While CutAtCommit is set, a connection breaks in place of the answer to a COMMIT.
	CutAtCommit atomic.Bool
	// Clients counts the open connections. Past MaxClients, if that is set, one is
	// refused as Supabase's pooler would refuse it.
	Clients, MaxClients atomic.Int64
	// Connections counts all that were ever made.
	Connections atomic.Int64

	latency time.Duration
}

// NewLink returns a link on which each round trip, TCP's own handshake too, takes latency.
func NewLink(tb testing.TB, server string, latency time.Duration) *Link {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { listener.Close() })
	link := &Link{Address: listener.Addr().String(), latency: latency}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go link.serve(client, server)
		}
	}()
	return link
}

func (l *Link) serve(client net.Conn, address string) {
	l.Connections.Add(1)
	defer l.Clients.Add(-1)
	if clients, most := l.Clients.Add(1), l.MaxClients.Load(); most > 0 && clients > most {
		refuse(client)
		return
	}
	l.RoundTrips.Add(1)
	time.Sleep(l.latency)
	server, err := net.Dial("tcp", address)
	if err != nil {
		client.Close()
		return
	}
	var waiting atomic.Bool
	go l.carry(client, server, func([]byte) bool {
		if !waiting.Swap(true) {
			l.RoundTrips.Add(1)
		}
		return true
	})
	l.carry(server, client, func(data []byte) bool {
		waiting.Store(false)
		return !l.CutAtCommit.Load() || !bytes.Contains(data, []byte("COMMIT\x00"))
	})
}

// refuse answers the first message of a client that does not ask for TLS.
func refuse(client net.Conn) {
	defer client.Close()
	backend := pgproto3.NewBackend(client, client)
	if _, err := backend.ReceiveStartupMessage(); err == nil {
		backend.Send(&pgproto3.ErrorResponse{Severity: "FATAL", Code: "XX000", Message: "(EMAXCONNSESSION) max clients reached in session mode"})
		_ = backend.Flush() // The client may have left.
	}
}

// carry moves data one way, each piece half of the latency late, for as long as passes agrees.
func (l *Link) carry(from, to net.Conn, passes func([]byte) bool) {
	type packet struct {
		data []byte
		due  time.Time
	}
	packets := make(chan packet, 1024)
	defer close(packets)
	go func() {
		defer to.Close()
		for p := range packets {
			time.Sleep(time.Until(p.due))
			_, _ = to.Write(p.data) // The other direction notices a closed connection.
		}
	}()
	for buffer := make([]byte, 64<<10); ; {
		count, err := from.Read(buffer)
		if err != nil || !passes(buffer[:count]) {
			return
		}
		if !l.Silent.Load() {
			packets <- packet{bytes.Clone(buffer[:count]), time.Now().Add(l.latency / 2)}
		}
	}
}
