package model

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/url"
	"sync"
)

// warmTransport can open a connection before the first request needs it, so
// that the TCP and TLS handshakes overlap the server's start.
type warmTransport struct {
	pool *http.Transport

	once  sync.Once
	ready chan struct{}
	conn  *http.ClientConn // nil if it was not asked for, or failed
}

func newWarmTransport() *warmTransport {
	pool := http.DefaultTransport.(*http.Transport).Clone()
	pool.MaxIdleConnsPerHost = pool.MaxIdleConns // a batch keeps one for each question in flight
	return &warmTransport{pool: pool, ready: make(chan struct{})}
}

func (t *warmTransport) warm(ctx context.Context, base *url.URL) {
	t.once.Do(func() {
		go func() {
			defer close(t.ready)
			defaultPorts := map[string]string{"http": "80", "https": "443"}
			address := net.JoinHostPort(base.Hostname(), cmp.Or(base.Port(), defaultPorts[base.Scheme]))
			// After a failure the pool dials again, and reports it.
			t.conn, _ = t.pool.NewClientConn(ctx, base.Scheme, address)
		}()
	})
}

func (t *warmTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	t.once.Do(func() { close(t.ready) })
	select {
	case <-t.ready:
	case <-request.Context().Done():
		return nil, request.Context().Err()
	}
	if t.conn == nil || t.conn.Reserve() != nil {
		return t.pool.RoundTrip(request)
	}
	return t.conn.RoundTrip(request)
}
