package postgres

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
)

// The SQLSTATE codes that have an answer of their own.
const (
	protocolViolation   = "08P01"
	readOnlyTransaction = "25006"
	invalidCatalog      = "3D000"
	invalidSchema       = "3F000"
	noPrivilege         = "42501"
	undefinedTable      = "42P01"
	tooManyConnections  = "53300"
	lockNotAvailable    = "55P03"
	classAuthorization  = "28"
)

const (
	// restartWait is how long a server may take to come back.
	restartWait = 2 * time.Second
	// crowdWait is how long it may take to have a connection to spare.
	crowdWait = 20 * time.Second
)

// sqlState is the code of an error that the server reported, or "".
func sqlState(err error) string {
	if reported, ok := errors.AsType[*pgconn.PgError](err); ok {
		return reported.Code
	}
	return ""
}

// retryFor is how long to keep trying to begin a transaction that failed so.
func retryFor(err error) time.Duration {
	switch {
	case sqlState(err) == lockNotAvailable:
		return lockWait
	case isCrowded(err):
		return crowdWait
	case isRefusedLogin(err), isUnverified(err), !isDisconnection(err):
		return 0
	default:
		return restartWait
	}
}

// isCrowded reports whether a server has all the clients that it allows. Poolers
// have no code of their own for that: these are PgBouncer's words, and Supavisor's.
func isCrowded(err error) bool {
	text := strings.ToLower(err.Error())
	return sqlState(err) == tooManyConnections || strings.Contains(text, "max_client_conn") || strings.Contains(text, "max client")
}

// isRefusedLogin reports whether a server was reached, and will not have this user.
func isRefusedLogin(err error) bool {
	if _, connecting := errors.AsType[*pgconn.ConnectError](err); !connecting {
		return false
	}
	switch state := sqlState(err); state {
	case invalidCatalog, noPrivilege:
		return true
	case protocolViolation:
		// PgBouncer gives all of its errors this code.
		return strings.Contains(err.Error(), "authentication failed")
	default:
		return strings.HasPrefix(state, classAuthorization)
	}
}

// isDisconnection reports whether a connection could not be made, or was lost.
func isDisconnection(err error) bool {
	if reported, ok := errors.AsType[*pgconn.PgError](err); ok {
		return endsSession(reported)
	}
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	_, ofNetwork := errors.AsType[net.Error](err)
	closed := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed)
	return connecting || ofNetwork || closed
}

// endsSession also covers the class of connection errors, which a pooler uses for a server that it lost.
func endsSession(err *pgconn.PgError) bool {
	return err.SeverityUnlocalized == "FATAL" || err.SeverityUnlocalized == "PANIC" || strings.HasPrefix(err.Code, "08")
}

// mayHaveCommitted reports whether a batch that ends in COMMIT may have been saved
// despite this error. That is ruled out only if the server itself reported the
// error and kept the session open.
func mayHaveCommitted(err error) bool {
	reported, ok := errors.AsType[*pgconn.PgError](err)
	return !ok || endsSession(reported)
}

func (s *Store) unknownOutcome(err error) error {
	return fault.New(ledger.OutcomeUnknown, "%s did not confirm the change, which may or may not have been saved: %s", s.name, s.cause(err)).
		WithHint("When the server is back, look for the change in a list or in `assync audit` before you make it again.")
}

// explain names the database and the next step for a failure of the server or the network.
func (s *Store) explain(ctx context.Context, err error) error {
	if _, known := errors.AsType[*fault.Error](err); known || err == nil {
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	switch state := sqlState(err); {
	case isRefusedLogin(err):
		return fault.New(fault.ConfigInvalid, "%s refused the login: %s", s.name, s.cause(err)).
			WithHint("Check the user and the database in ASSYNC_DATABASE_URL, and the password there, in PGPASSWORD or in ~/.pgpass.")
	case isUnverified(err):
		return fault.New(fault.ConfigInvalid, "%s did not prove who it is: %s", s.name, s.cause(err)).
			WithHint("Add ?sslrootcert=FILE to ASSYNC_DATABASE_URL, with the certificate of the server's authority. " +
				"On a network that you trust, ?sslmode=require skips the check, and ?sslmode=disable does without TLS.")
	case isCrowded(err):
		return fault.New(ledger.Unavailable, "%s has no connection to spare: %s", s.name, s.cause(err)).
			WithHint("Nothing was changed. Try again; if it keeps happening, allow more: max_connections on the server, or the size of its pooler.")
	case errors.Is(err, context.DeadlineExceeded):
		return fault.New(ledger.Unavailable, "%s did not answer in time", s.name).
			WithHint("Nothing was changed. Check the server and the network. If they are only slow, add ?connect_timeout=30 to ASSYNC_DATABASE_URL.")
	case isDisconnection(err):
		return fault.New(ledger.Unavailable, "%s cannot be reached: %s", s.name, s.cause(err)).
			WithHint("Nothing was changed. Check the server, the network and ASSYNC_DATABASE_URL, then try again.")
	case state == undefinedTable, state == invalidSchema:
		return fault.New(ledger.Missing, "there is no ledger yet in %s", s.name).WithHint(ledger.RegisterHint)
	case state == readOnlyTransaction && s.readOnly:
		return store.ErrReadOnly()
	case state == readOnlyTransaction, state == noPrivilege:
		return fault.New(ledger.ReadOnly, "%s does not allow this: %s", s.name, s.cause(err)).
			WithHint("Nothing was changed. Connect to the primary server as a role with more rights; docs/sharing.md has the grants.")
	case state == lockNotAvailable:
		return fault.New(ledger.Failed, "another writer has kept the ledger in %s locked", s.name).
			WithHint("Nothing was changed. Run the command again when that writer, most likely an import, has finished.")
	default:
		return fault.New(ledger.Failed, "%s: %s", s.name, s.cause(err)).WithHint("Nothing was changed. The server's log may say more.")
	}
}

// cause is the part of an error that a user needs, on one line and with no password in it.
func (s *Store) cause(err error) string {
	text := err.Error()
	if reported, ok := errors.AsType[*pgconn.PgError](err); ok {
		text = reported.Message
	} else if errors.Is(err, context.DeadlineExceeded) {
		text = "it did not answer in time"
	} else if failed, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		// There is a line for each address, with TLS and without. The last one is the final attempt.
		text = failed.Unwrap().Error()
		text = text[strings.LastIndex(text, "\n")+1:]
	}
	return s.secrets.Hide(text)
}
