package jsontree

// encoding/json would do this too, but the page would then download a second reader of JSON.

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// Decode fills what target points to from the value that text starts with. It is for Planscope's own formats, and
// follows json.Unmarshal: keys match in any case, unknown ones are skipped, and null changes nothing. The target may be
// made of strings, numbers, booleans, pointers, slices, maps by string, and structs that embed nothing.
func Decode(text string, target any) error {
	return decode(NewDecoder(strings.NewReader(text)), reflect.ValueOf(target).Elem())
}

func decode(decoder *jsontext.Decoder, target reflect.Value) error {
	token, err := decoder.ReadToken()
	if err != nil || token.Kind() == 'n' {
		return err
	}
	if target.Kind() == reflect.Pointer {
		target.Set(reflect.New(target.Type().Elem()))
		target = target.Elem()
	}
	switch given, wanted := token.Kind(), target.Kind(); {
	case given == '"' && wanted == reflect.String:
		target.SetString(token.String())
	case (given == 't' || given == 'f') && wanted == reflect.Bool:
		target.SetBool(token.Bool())
	case given == '0' && target.CanInt():
		number, err := strconv.ParseInt(token.String(), 10, target.Type().Bits())
		target.SetInt(number)
		return err
	case given == '0' && target.CanFloat():
		number, err := strconv.ParseFloat(token.String(), target.Type().Bits())
		target.SetFloat(number)
		return err
	case given == '[' && wanted == reflect.Slice:
		target.Set(reflect.MakeSlice(target.Type(), 0, 0))
		return decodeItems(decoder, target, decodeElement)
	case given == '{' && wanted == reflect.Map:
		target.Set(reflect.MakeMap(target.Type()))
		return decodeItems(decoder, target, decodeEntry)
	case given == '{' && wanted == reflect.Struct:
		return decodeItems(decoder, target, decodeField)
	default:
		return fmt.Errorf("the JSON has %s where %s is expected", given, target.Type())
	}
	return nil
}

// decodeItems reads up to and including the closing bracket.
func decodeItems(decoder *jsontext.Decoder, target reflect.Value, item func(*jsontext.Decoder, reflect.Value) error) error {
	for decoder.PeekKind() != ']' && decoder.PeekKind() != '}' {
		if err := item(decoder, target); err != nil {
			return err
		}
	}
	_, err := decoder.ReadToken()
	return err
}

func decodeElement(decoder *jsontext.Decoder, slice reflect.Value) error {
	slice.Grow(1)
	slice.SetLen(slice.Len() + 1)
	return decode(decoder, slice.Index(slice.Len()-1))
}

func decodeEntry(decoder *jsontext.Decoder, entries reflect.Value) error {
	key, value := reflect.New(entries.Type().Key()).Elem(), reflect.New(entries.Type().Elem()).Elem()
	if err := decode(decoder, key); err != nil {
		return err
	}
	err := decode(decoder, value)
	entries.SetMapIndex(key, value)
	return err
}

func decodeField(decoder *jsontext.Decoder, structure reflect.Value) error {
	key, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	index, known := fieldsOf(structure.Type())[strings.ToLower(key.String())]
	if !known {
		return decoder.SkipValue()
	}
	return decode(decoder, structure.Field(index))
}

var fieldsByType sync.Map

// fieldsOf gives the index of each field, by its key in lower case.
func fieldsOf(structure reflect.Type) map[string]int {
	if fields, known := fieldsByType.Load(structure); known {
		return fields.(map[string]int)
	}
	fields := map[string]int{}
	for i := range structure.NumField() {
		field := structure.Field(i)
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.IsExported() && key != "-" {
			fields[strings.ToLower(cmp.Or(key, field.Name))] = i
		}
	}
	fieldsByType.Store(structure, fields)
	return fields
}
