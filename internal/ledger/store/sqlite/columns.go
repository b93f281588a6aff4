package sqlite

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"
)

func plainColumn[T any](row *T) []any { return []any{row} }

func jsonColumn[T any](row *T) []any { return []any{asJSON{row}} }

// asJSON stores the value that it points to as JSON text.
type asJSON struct{ pointer any }

func (c asJSON) Value() (driver.Value, error) {
	data, err := json.Marshal(c.pointer)
	return string(data), err
}

func (c asJSON) Scan(column any) error {
	text, ok := column.(string)
	if !ok {
		return fmt.Errorf("want JSON text, have %T", column)
	}
	return json.Unmarshal([]byte(text), c.pointer)
}

// asTime reads Unix milliseconds. Zero means never.
type asTime struct{ pointer *time.Time }

func (c asTime) Scan(column any) error {
	millis, ok := column.(int64)
	if !ok {
		return fmt.Errorf("want a time, have %T", column)
	}
	if millis != 0 {
		*c.pointer = time.UnixMilli(millis).UTC()
	}
	return nil
}
