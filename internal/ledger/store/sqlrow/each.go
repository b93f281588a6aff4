package sqlrow

import "fmt"

// Rows is a query's result, as database/sql and pgx both give it.
type Rows interface {
	Next() bool
	Scan(into ...any) error
}

// Each calls visit for every row, and holds one row at a time. The caller checks
// the query's own error.
func Each[T any](rows Rows, columns func(*T) []any, visit func(T) error) error {
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return fmt.Errorf("reading the ledger: %w", err)
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return nil
}
