package stmt

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"time"
)

// Plain is a row of one column.
func Plain[T any](row *T) []any { return []any{row} }

// Document is a row of one column that holds JSON.
func Document[T any](row *T) []any { return []any{JSON(row)} }

// Texts makes an argument of a list. Each database passes a []string in its own way.
func Texts[S ~string](list []S) []string {
	plain := make([]string, len(list))
	for i, text := range list {
		plain[i] = string(text)
	}
	return plain
}

// JSONB is a cell of a table, for a column whose JSON the database looks into.
type JSONB string

// Encode writes JSON for a column.
func Encode(value any) string {
	data, _ := json.Marshal(value) // All that a ledger holds can be encoded.
	return string(data)
}

// scanner makes a [sql.Scanner] of a function.
type scanner func(column any) error

func (scan scanner) Scan(column any) error { return scan(column) }

// JSON reads a column that holds JSON.
func JSON(into any) sql.Scanner {
	return scanner(func(column any) error {
		switch text := column.(type) {
		case string:
			return json.Unmarshal([]byte(text), into)
		case []byte:
			return json.Unmarshal(text, into)
		default:
			return fmt.Errorf("want JSON text, have %T", column)
		}
	})
}

// Time reads Unix milliseconds. Zero means never.
func Time(into *time.Time) sql.Scanner {
	return scanner(func(column any) error {
		millis, ok := column.(int64)
		if !ok {
			return fmt.Errorf("want a time, have %T", column)
		}
		if millis != 0 {
			*into = time.UnixMilli(millis).UTC()
		}
		return nil
	})
}
