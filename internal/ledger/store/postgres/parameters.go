package postgres

import (
	"context"
	"net/netip"
	"strings"

	"github.com/jackc/pgx/v5"

	"assync/internal/shared/fault"
)

// adoptParameters deals with the parameters that pgx does not know, and would
// send to the server as settings. One that asks for a protection is never ignored.
func adoptParameters(conn *pgx.ConnConfig) error {
	for name, value := range conn.RuntimeParams {
		usable := true
		switch name {
		case "application_name", "options", "timezone": // The last is from PGTZ.
			continue
		case "client_encoding", "fallback_application_name", "keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count",
			"tcp_user_timeout", "load_balance_hosts", "sslcompression", "sslkeylogfile", "ssl_max_protocol_version", "gsslib", "gssdelegation":
			// These only tune a connection, and ours are short.
		case "hostaddr":
			_, err := netip.ParseAddr(value)
			usable = err == nil
			conn.LookupFunc = func(context.Context, string) ([]string, error) { return []string{value}, nil }
		case "gssencmode":
			usable = value == "disable" || value == "prefer"
		case "ssl_min_protocol_version": // Go's own is TLS 1.2.
			usable = !strings.EqualFold(value, "TLSv1.3")
		default:
			usable = false
		}
		if !usable {
			if !strings.Contains(withoutPassword(conn.ConnString()), name) {
				name = "after its password, or in its service" // The name may be the rest of a password.
			}
			return fault.New(fault.ConfigInvalid, "ASSYNC_DATABASE_URL has a parameter that Assync cannot follow (%s)", name).
				WithHint("Correct it or remove it. A setting of the server goes in ?options=-c%%20NAME%%3DVALUE.")
		}
		delete(conn.RuntimeParams, name)
	}
	return nil
}
