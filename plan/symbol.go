package plan

import "strings"

// CutSymbol splits a name such as "expr_26" into its stem and the number by which an engine made it unique.
func CutSymbol(name string) (stem, number string, numbered bool) {
	at := strings.LastIndexByte(name, '_')
	if at <= 0 || at == len(name)-1 || strings.Trim(name[at+1:], "0123456789") != "" {
		return name, "", false
	}
	return name[:at], name[at+1:], true
}
