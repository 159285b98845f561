package sqlitefile

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"reflect"
	"time"
)

// Arguments and results may have types that SQLite lacks. A time is held as milliseconds since 1970, and the zero time
// as NULL. A uint64 is held as a signed number. A list, a map or a struct is held as JSON, which json_each can read.

// InList ends a condition whose argument is a list.
const InList = " IN (SELECT value FROM json_each(?))"

func toCells(args []any) []any {
	cells := make([]any, len(args))
	for i, arg := range args {
		cells[i] = toCell(arg)
	}
	return cells
}

func toCell(arg any) any {
	switch arg := arg.(type) {
	case uint64:
		return int64(arg)
	case []uint64:
		signed := make([]int64, len(arg))
		for i, hash := range arg {
			signed[i] = int64(hash)
		}
		return toCell(signed)
	case time.Time:
		if arg.IsZero() {
			return nil
		}
		return arg.UnixMilli()
	}
	if !isJSON(reflect.ValueOf(arg)) {
		return arg
	}
	data, _ := json.Marshal(arg) // none of our own types can fail to encode
	return string(data)
}

func isJSON(value reflect.Value) bool {
	if value.Kind() == reflect.Slice {
		return value.Type().Elem().Kind() != reflect.Uint8
	}
	return value.Kind() == reflect.Map || value.Kind() == reflect.Struct
}

// Scan reads a row into what the targets point at. NULL leaves its target as it is.
func Scan(row *sql.Rows, targets ...any) error {
	cells := make([]any, len(targets))
	pointers := make([]any, len(targets))
	for i := range cells {
		pointers[i] = &cells[i]
	}
	err := row.Scan(pointers...)
	for i, cell := range cells {
		if err == nil && cell != nil {
			err = store(cell, reflect.ValueOf(targets[i]).Elem())
		}
	}
	return err
}

func store(cell any, target reflect.Value) error {
	number, isNumber := cell.(int64)
	text, isText := cell.(string)
	switch {
	case isText && target.Kind() == reflect.String:
		target.SetString(text)
	case isText && isJSON(target):
		return FromJSON(text, target.Addr().Interface())
	case isNumber && target.CanInt():
		target.SetInt(number)
	case isNumber && target.CanUint():
		target.SetUint(uint64(number))
	case isNumber && target.Kind() == reflect.Bool:
		target.SetBool(number != 0)
	case isNumber && target.Type() == reflect.TypeFor[time.Time]():
		target.Set(reflect.ValueOf(time.UnixMilli(number).UTC()))
	case reflect.ValueOf(cell).CanConvert(target.Type()):
		target.Set(reflect.ValueOf(cell).Convert(target.Type()))
	default:
		return fmt.Errorf("%w: a cell holds a %T", ErrDamaged, cell)
	}
	return nil
}

// FromJSON decodes a cell. The empty text leaves content as it is.
func FromJSON(text string, content any) error {
	if text == "" {
		return nil
	}
	if err := json.Unmarshal([]byte(text), content); err != nil {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return nil
}

// fieldsOf returns a pointer to each field of a struct. An embedded struct gives its own fields.
func fieldsOf(row reflect.Value) []any {
	var fields []any
	for field, value := range row.Fields() {
		if field.Anonymous {
			fields = append(fields, fieldsOf(value)...)
		} else {
			fields = append(fields, value.Addr().Interface())
		}
	}
	return fields
}
