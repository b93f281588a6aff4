package fakemodel

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// Proxy stands in for a company's HTTPS proxy, with a certificate of its own for
// hosts. It forwards nothing: each tunnel ends at handler, on loopback. It
// returns the variables that make a program use and trust it.
func Proxy(tb testing.TB, handler http.Handler, hosts ...string) []string {
	tb.Helper()
	public, private, keyErr := ed25519.GenerateKey(nil)
	template := &x509.Certificate{DNSNames: hosts, NotAfter: time.Now().Add(time.Hour)}
	certificate, certificateErr := x509.CreateCertificate(rand.Reader, template, template, public, private)
	trusted := filepath.Join(tb.TempDir(), "proxy.pem")
	writeErr := os.WriteFile(trusted, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), 0o600)
	if err := errors.Join(keyErr, certificateErr, writeErr); err != nil {
		tb.Fatal(err)
	}
	inside := httptest.NewUnstartedServer(handler)
	inside.EnableHTTP2 = true
	inside.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: private}}}
	inside.StartTLS()
	tb.Cleanup(inside.Close)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		tunnel(w, inside.Listener.Addr().String())
	}))
	tb.Cleanup(proxy.Close)
	return []string{"HTTPS_PROXY=" + proxy.URL, "SSL_CERT_FILE=" + trusted}
}

func tunnel(w http.ResponseWriter, address string) {
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
	go io.Copy(client, server) //nolint:errcheck // it ends when either side closes
	_, _ = io.Copy(server, client)
}
