// Package scheme rewrites light-dark() out of style sheets. The sheets are written with it because it keeps a
// colour's two values side by side, but browsers before 2024 and most SVG viewers do not know it, and esbuild
// does not lower it.
package scheme

import "strings"

// A variable that is "initial" gives var()'s fallback, and one that is blank gives nothing. So of
// "var(--if-light,A) var(--if-dark,B)" exactly one colour remains. Paper is always light.
const (
	light    = "{--if-light:initial;--if-dark: ;}"
	dark     = "{--if-light: ;--if-dark:initial}"
	switches = ":root,:host" + light +
		"@media screen and (prefers-color-scheme:dark){:root,:host" + dark + "}" +
		"@media screen{:root[data-theme=light],:host([theme=light])" + light +
		":root[data-theme=dark],:host([theme=dark])" + dark + "}"
)

// Light keeps only the light colours.
func Light(css string) string { return rewrite(css, func(light, _ string) string { return light }) }

// Dark keeps only the dark colours.
func Dark(css string) string { return rewrite(css, func(_, dark string) string { return dark }) }

// Both follows the reader's system, unless a document's data-theme or a shadow host's theme attribute overrides it.
func Both(css string) string {
	return switches + rewrite(css, func(light, dark string) string {
		return "var(--if-light," + light + ") var(--if-dark," + dark + ")"
	})
}

// rewrite replaces each light-dark(), whose colours must be hexadecimal or named.
func rewrite(css string, choose func(light, dark string) string) string {
	var result strings.Builder
	for {
		before, after, found := strings.Cut(css, "light-dark(")
		result.WriteString(before)
		if !found {
			return result.String()
		}
		colours, rest, _ := strings.Cut(after, ")")
		light, dark, _ := strings.Cut(colours, ",")
		result.WriteString(choose(strings.TrimSpace(light), strings.TrimSpace(dark)))
		css = rest
	}
}
