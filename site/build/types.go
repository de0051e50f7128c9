package main

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/planscope/planscope/internal/session"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/figure"
)

// protocolTypes writes Go's messages as TypeScript, so that the two sides cannot drift apart.
func protocolTypes() string {
	var text strings.Builder
	text.WriteString("// Generated from internal/session by site/build.\n\n")
	fmt.Fprintf(&text, "export const MAX_BYTES = %d;\n", plan.MaxBytes)
	fmt.Fprintf(&text, "export const MAX_QUERY_BYTES = %d;\n", plan.MaxQueryBytes)
	for _, message := range []any{
		session.Request{}, session.Response{}, session.View{}, session.Graph{}, session.Mark{}, session.Joined{},
		figure.Note{}, figure.Question{}, figure.Choice{},
	} {
		t := reflect.TypeOf(message)
		fmt.Fprintf(&text, "\nexport interface %s {\n", t.Name())
		for field := range t.Fields() {
			name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name == "-" {
				continue
			}
			if options == "omitempty" || options == "omitzero" {
				name += "?"
			}
			fmt.Fprintf(&text, "  %s: %s;\n", name, typeScript(field.Type))
		}
		text.WriteString("}\n")
	}
	return text.String()
}

func typeScript(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	case reflect.Slice:
		return typeScript(t.Elem()) + "[]"
	case reflect.Map:
		return "Record<string, " + typeScript(t.Elem()) + ">"
	case reflect.Pointer:
		return typeScript(t.Elem())
	case reflect.Struct:
		return t.Name()
	default:
		return "number"
	}
}
