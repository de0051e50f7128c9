package trino

// A connector prints its own table and column handles, each in a form of its own, and quotes no name in them.
// So a name's end is found by what follows it, never by a space, a quote or a colon.

import (
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// tableName reads a handle as catalog, schema and table, or as many of the last as it holds.
func tableName(handle string) []string {
	handle = withoutGlue(handle)
	catalog := scan.Before(handle, ":")
	if id := scan.After(handle, "connectorId="); id != "" { // PrestoDB wraps the connector's own handle
		catalog = strings.Trim(scan.Before(id, ","), "'")
	}
	if name := nameInRecord(catalog, handle); name != nil {
		return name
	}
	name := scan.After(handle, ":")
	if inner := scan.After(handle, "connectorHandle='"); inner != "" {
		name = scan.Before(scan.Before(inner, "', "), "'}")
	}
	name = withoutProperties(name)
	if name == "" || strings.ContainsAny(catalog+name, "[{") || strings.Trim(name, "0123456789") == "" {
		return nil // a pushed-down query, a record that we do not know, or the memory connector's number
	}
	if strings.Count(name, ":") > 1 { // old versions repeat the catalog
		name = strings.TrimPrefix(name, catalog+":")
	}
	return append([]string{catalog}, schemaAndTable(name)...)
}

// withoutGlue leaves of Athena's name for a catalog what its SQL calls it. Athena adds the connector, and for S3 Tables
// the account too: "awsdatacatalog$iceberg-aws:catalog:123:s3tablescatalog/bucket$schema:shop.orders".
func withoutGlue(handle string) string {
	rest, isGlue := strings.CutPrefix(handle, "awsdatacatalog$")
	if !isGlue {
		return handle
	}
	rest = scan.After(rest, ":")
	if account, table, nested := strings.Cut(rest, "$schema:"); nested {
		return account[strings.LastIndexByte(account, ':')+1:] + ":" + table
	}
	return "awsdatacatalog:" + rest
}

// nameInRecord reads a handle that names its fields: "HiveTableHandle{schemaName=web, tableName=t}".
func nameInRecord(catalog, handle string) []string {
	field := func(label string) string {
		value := scan.After(handle, label)
		if end := strings.IndexAny(value, ",}]>"); end >= 0 {
			return value[:end]
		}
		return value
	}
	if table := field("tableName="); table != "" {
		if schema := field("schemaName="); schema != "" && schema != "null" {
			return []string{catalog, schema, table}
		}
		return []string{table}
	}
	if schema, table, ok := strings.Cut(field("schemaTableName="), "."); ok {
		return []string{catalog, schema, table}
	}
	if table := field(" table="); table != "" && strings.Contains(handle, "InformationSchemaTableHandle") {
		return []string{catalog, "information_schema", strings.ToLower(table)}
	}
	return nil
}

// withoutProperties cuts off Iceberg's snapshot, "constraint on [d]", a transaction, and the likes of "buckets=8".
func withoutProperties(name string) string {
	name = scan.Before(scan.Before(name, "$data"), " constraint on ")
	const uuid = ":9c488280-4f84-4cd2-8ae3-ec9ce09f6840"
	if at := len(name) - len(uuid); at > 0 && name[at] == ':' && strings.Count(name[at:], "-") == 4 {
		return name[:at]
	}
	before, _, found := strings.Cut(name, "=")
	if space := strings.LastIndexByte(before, ' '); found && space >= 0 {
		return before[:space]
	}
	return name
}

// schemaAndTable reads "schema:table" or "schema.table", or else a table alone.
func schemaAndTable(name string) []string {
	at := strings.IndexAny(name, ":.")
	if at < 0 {
		return []string{name}
	}
	first, rest := name[:at], name[at+1:]
	if name[at] == '.' {
		table, _ := cutRemoteName(scan.Before(rest, "@"))
		return []string{first, table}
	}
	if scale, ok := strings.CutPrefix(rest, "sf"); ok && scan.Digit(scale) && strings.Trim(scale, "0123456789.") == "" {
		return []string{strings.TrimSuffix(rest, ".0"), first} // orders:sf1.0
	}
	return []string{first, rest}
}

// cutRemoteName removes the name in the source database that JDBC prints after Trino's: "t shop.public.T", or in
// PrestoDB "t:shop:null:T". It ends with the table's name again, which shows where a name with a space ends.
func cutRemoteName(text string) (table string, found bool) {
	const longestName = 256
	for end := 1; end < min(len(text)/2, longestName); end++ {
		again := len(text) - end
		delimited := strings.IndexByte(" :", text[end]) >= 0 && strings.IndexByte(".:", text[again-1]) >= 0
		if delimited && strings.EqualFold(text[:end], text[again:]) {
			return text[:end], true
		}
	}
	// The source has another name for it, or the line is cut.
	if table, remote, _ := strings.Cut(text, " "); strings.Contains(remote, ".") {
		return table, true
	}
	return text, false
}

// columnOf reads a column's handle. It reports false for an expression.
func columnOf(symbol, handle string) (column plan.Column, ok bool) {
	handle = withoutPosition(handle)
	if name := scan.After(handle, "columnName="); name != "" {
		return plan.Column{Symbol: symbol, Name: strings.ToLower(scan.Before(name, ","))}, true
	}
	first, rest, typed := strings.Cut(handle, ":")
	switch number := strings.Trim(first, "-0123456789") == ""; {
	case !typed: // the memory connector prints only a position
		return plan.Column{Symbol: symbol, Name: symbol}, number
	case number && first != symbol, first == "tpch", first == "tpcds": // Iceberg starts with the column's number
		handle = strings.TrimPrefix(rest, first+":")
	}
	end, sure := endOfName(symbol, handle)
	column = plan.Column{Symbol: symbol, Name: handle[:end], Type: scan.After(handle[end:], ":")}
	fields := strings.LastIndexByte(column.Type, '>') + 1 // those of a struct have colons of their own
	column.Type = column.Type[:fields] + scan.Before(column.Type[fields:], ":")
	// JDBC lists an aggregate that it has pushed down as if it were a column.
	computed := scan.ContainsAny(column.Name, "_generated_", "_pfgnrtd_")
	return column, !computed && (sure || !strings.ContainsAny(column.Name, "('\""))
}

// endOfName finds the colon after a column's name, and reports whether the symbol or a type confirms it.
func endOfName(symbol, handle string) (end int, sure bool) {
	// A symbol is often its column's name, perhaps with a number.
	for _, name := range []string{symbol, strings.TrimSuffix(strings.TrimRight(symbol, "0123456789"), "_")} {
		if strings.HasPrefix(handle, name+":") {
			return len(name), true
		}
	}
	var nesting scan.Nesting
	for i := range len(handle) {
		if handle[i] == ':' && !nesting.Open() && startsType(handle[i+1:]) {
			return i, true
		}
		nesting.Step(handle[i])
	}
	return len(scan.Before(handle, ":")), false
}

// The first words of Trino's types and of Hive's.
var types = scan.Set(`boolean, tinyint, smallint, int, integer, bigint, real, float, double, decimal, string, varchar,
	char, binary, varbinary, json, uuid, ipaddress, date, time, timestamp, interval, array, map, row, struct`)

func startsType(text string) bool {
	if end := strings.IndexAny(text, ":(< "); end >= 0 {
		text = text[:end]
	}
	return types[text]
}

// withoutPosition drops the "(1:15)" by which PrestoDB points into the statement.
func withoutPosition(text string) string {
	open := strings.LastIndex(text, " (")
	if open >= 0 && strings.Contains(text[open:], ":") && strings.Trim(text[open:], " (0123456789:") == ")" {
		return text[:open]
	}
	return text
}
