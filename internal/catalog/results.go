package catalog

// The engines' own accounts of their tables, read by column name: Trino's SHOW STATS, $files and $partitions, and
// Redshift's SVV_TABLE_INFO. Each comes to some records. The lowest and highest values, the files' paths and the
// partitions' values are the user's data, and are never kept.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/grid"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// result is a query's result, of a kind that is known.
type result struct {
	*grid.Table
	kind     *resultKind
	asked    int      // the line above it that has its query, or 0
	of       []string // the table that the query names
	narrowed bool     // by a clause after the name
}

type resultKind struct {
	name string
	is   func(*grid.Header) bool
	read func(*grid.Table) (records []Record, whole bool)
	// fits reports whether the result may be of a scan's table. It is nil if the rows name their tables.
	fits func(*grid.Table, *plan.Reads) bool
}

var (
	statistics = &resultKind{
		name: "SHOW STATS", read: readStatistics, fits: hasColumns,
		is: func(h *grid.Header) bool { return h.Has("column_name") && h.Has("distinct_values_count") },
	}
	icebergFiles = &resultKind{
		name: "$files", read: readFiles, fits: liesUnder,
		is: func(h *grid.Header) bool { return h.Has("record_count") && h.Has("file_size_in_bytes") },
	}
	icebergPartitions = &resultKind{
		name: "$partitions", read: readPartitions, fits: func(_ *grid.Table, scan *plan.Reads) bool { return scan.Connector == plan.Iceberg },
		is: func(h *grid.Header) bool { return h.Has("record_count") && h.Has("file_count") },
	}
	tableInfo = &resultKind{
		name: "SVV_TABLE_INFO", read: readTableInfo,
		is: func(h *grid.Header) bool {
			return h.Has("table") && h.Has("diststyle", "tbl_rows", "unsorted", "stats_off", "skew_rows", "sortkey1")
		},
	}
	// Hive's has only the table's own partition keys for columns, so it is known by the query above it.
	hivePartitions = &resultKind{name: "$partitions", read: countPartitions, fits: func(*grid.Table, *plan.Reads) bool { return false }}
)

func kindOfResult(h *grid.Header) *resultKind {
	for _, kind := range []*resultKind{statistics, icebergFiles, icebergPartitions, tableInfo} {
		if kind.is(h) {
			return kind
		}
	}
	return nil
}

func findResults(lines []plan.Line) (results []result) {
	var query result // the latest, until it has its result
	for at := 0; at < len(lines); at++ {
		found := query
		found.Table = grid.At(lines[at:], func(h *grid.Header) bool { return kindOfResult(h) != nil })
		if found.Table == nil {
			found.Table = headlessStatistics(lines, at)
		}
		switch {
		case found.Table != nil:
			found.kind = kindOfResult(found.Header)
		case query.kind == hivePartitions && query.asked == at:
			found.Table = countedRows(lines[at:])
		}
		if found.Table != nil {
			found.Start, found.End = at, at+found.End
			results, query, at = append(results, found), result{}, found.End-1
		} else if strings.TrimSpace(lines[at].Text) != "" {
			query = readQuery(lines[at])
		}
	}
	return results
}

// readQuery knows the queries whose results do not name their tables.
func readQuery(line plan.Line) (query result) {
	const longest = 1000
	if len(line.Text) > longest {
		return query
	}
	lower := strings.ToLower(line.Text)
	_, name, found := strings.Cut(lower, "show stats for ")
	if !found && scan.ContainsAny(lower, `$files"`, `$partitions"`) {
		_, name, found = strings.Cut(lower, " from ")
	}
	if !found {
		return query
	}
	parts, rest := scan.NameParts(strings.TrimSpace(name))
	query = result{asked: line.Number, of: parts, narrowed: strings.Trim(rest, "; ") != ""}
	if last := len(parts) - 1; last >= 0 {
		if strings.HasSuffix(parts[last], "$partitions") {
			query.kind = hivePartitions
		}
		parts[last] = strings.TrimSuffix(strings.TrimSuffix(parts[last], "$files"), "$partitions")
	}
	return query
}

// headlessStatistics reads SHOW STATS as Trino's client saves it by default: CSV with every cell quoted, and no header.
func headlessStatistics(lines []plan.Line, at int) *grid.Table {
	isRow := func(at int) bool {
		text := lines[at].Text
		return strings.HasPrefix(text, `"`) && strings.Count(text, `","`) == 6 && !strings.HasPrefix(text, `"column_name"`)
	}
	isSummary := func(at int) bool { return strings.HasPrefix(lines[at].Text, `"","","","",`) }
	if !isRow(at) || at > 0 && isRow(at-1) && !isSummary(at-1) {
		return nil
	}
	header := grid.ReadHeader("column_name,data_size,distinct_values_count,nulls_fraction,row_count,low_value,high_value")
	t := &grid.Table{Header: header, Line: lines[at].Number, Counted: -1}
	for ; at < len(lines) && isRow(at); at++ {
		t.Rows, t.End = append(t.Rows, header.Row(lines[at])), t.End+1
		if isSummary(at) {
			return t
		}
	}
	return nil
}

// countedRows reads no more of a result than the count below it.
func countedRows(lines []plan.Line) *grid.Table {
	for at, line := range lines {
		text := strings.TrimSpace(line.Text)
		if text == "" || text == scan.Break || sql.IsPrompt(scan.Before(text, " ")) {
			break
		}
		if isRowCount(text) {
			count := int(scan.NumberAfter(text, "(").Value)
			return &grid.Table{Header: &grid.Header{}, Rows: make([]grid.Row, min(count, at)), End: at + 1, Line: lines[0].Number, Counted: count}
		}
	}
	return nil
}

// records returns what the result tells, or else what is wrong with it. about is the table that the script has named.
func (r result) records(about []string, plans []*plan.Plan) (records []Record, problem string) {
	records, whole := r.kind.read(r.Table)
	switch {
	case !whole || r.Cut():
		return nil, cutOff
	case r.kind.fits == nil:
		return records, ""
	case r.narrowed:
		return nil, "This result of " + r.kind.name + " is of only part of a table, so it was not used."
	}
	table := about
	if r.of != nil {
		table = r.of
	}
	if table == nil {
		table = r.onlyFit(plans).Parts()
	}
	if table == nil {
		return nil, "This result of " + r.kind.name + " does not name its table, and does not fit just one in the plan, " +
			"so it was not used. Paste it with its query on the line above."
	}
	for i := range records {
		records[i].Table, records[i].line = table, r.Line
	}
	return records, ""
}

func (r result) onlyFit(plans []*plan.Plan) (table plan.Table) {
	for _, p := range plans {
		for _, op := range p.Operators {
			if op.Reads == nil || op.Reads.Table == table || !r.kind.fits(r.Table, op.Reads) {
				continue
			}
			if table.Name != "" {
				return plan.Table{}
			}
			table = op.Reads.Table
		}
	}
	return table
}

func hasColumns(t *grid.Table, scan *plan.Reads) bool {
	lacks := func(column plan.Column) bool {
		name, _, _ := strings.Cut(column.Name, "#") // a field of a row
		return !slices.ContainsFunc(t.Rows, func(row grid.Row) bool { return row.Text("column_name") == name })
	}
	return len(scan.Columns) > 0 && !slices.ContainsFunc(scan.Columns, lacks)
}

// liesUnder goes by the folder, which has the table's name and may have an id after it.
func liesUnder(t *grid.Table, scan *plan.Reads) bool {
	if scan.Connector != plan.Iceberg || len(t.Rows) == 0 {
		return false
	}
	path := t.Rows[0].Text("file_path")
	return path == "" || strings.Contains(path, "/"+scan.Table.Name+"/") || strings.Contains(path, "/"+scan.Table.Name+"-")
}

func number(f plan.Figure) *float64 {
	if !f.Known() {
		return nil
	}
	return &f.Value
}

func sized(figures map[plan.Size]plan.Figure) Record {
	record := Record{Sizes: map[plan.Size]*float64{}}
	for size, figure := range figures {
		record.Sizes[size] = number(figure)
	}
	return record
}

// readStatistics finds the table's own row last, with no column's name.
func readStatistics(t *grid.Table) (records []Record, whole bool) {
	for _, row := range t.Rows {
		record := Record{
			Column: row.Text("column_name"), Distinct: number(row.Decimal("distinct_values_count")), Nulls: number(row.Decimal("nulls_fraction")),
		}
		whole = record.Column == ""
		if whole {
			rows := row.Decimal("row_count")
			record = sized(map[plan.Size]plan.Figure{plan.AnalyzedRows: rows})
			record.Statistics = new(rows.Known())
		}
		records = append(records, record)
	}
	return records, whole
}

// readFiles leaves the delete files unknown if it has none, as some releases of Trino do not list them.
func readFiles(t *grid.Table) (records []Record, whole bool) {
	sizes := map[plan.Size]plan.Figure{}
	add := func(size plan.Size, f plan.Figure) { sizes[size] = sizes[size].Plus(f) }
	var formats []string
	for _, row := range t.Rows {
		if row.Whole("content").Value > 0 {
			add(plan.DeleteFiles, plan.Exactly(1))
			continue
		}
		add(plan.DataFiles, plan.Exactly(1))
		add(plan.StoredBytes, row.Whole("file_size_in_bytes"))
		formats = append(formats, strings.ToLower(row.Text("file_format")))
	}
	record := sized(sizes)
	if formats = slices.Compact(formats); len(formats) == 1 {
		record.Format = formats[0]
	}
	return []Record{record}, len(t.Rows) > 0
}

func readPartitions(t *grid.Table) (records []Record, whole bool) {
	sizes := map[plan.Size]plan.Figure{plan.PartitionCount: plan.Exactly(float64(len(t.Rows)))}
	for _, row := range t.Rows {
		files := row.Whole("file_count")
		sizes[plan.DataFiles], sizes[plan.MostFiles] = sizes[plan.DataFiles].Plus(files), sizes[plan.MostFiles].Larger(files)
		sizes[plan.StoredBytes] = sizes[plan.StoredBytes].Plus(row.Whole("total_size"))
	}
	return []Record{sized(sizes)}, len(t.Rows) > 0
}

func countPartitions(t *grid.Table) (records []Record, whole bool) {
	return []Record{sized(map[plan.Size]plan.Figure{plan.PartitionCount: plan.Exactly(float64(t.Counted))})}, true
}

func readTableInfo(t *grid.Table) (records []Record, whole bool) {
	const blockBytes = 1 << 20
	for _, row := range t.Rows {
		// tbl_rows includes the rows that are deleted and not yet vacuumed.
		stored, visible := row.Whole("tbl_rows"), row.Whole("estimated_visible_rows")
		sizes := map[plan.Size]plan.Figure{
			plan.LiveRows: stored, plan.StoredBytes: row.Whole("size").Scale(blockBytes), plan.StorageSkew: row.Decimal("skew_rows"),
			plan.UnsortedShare: row.Decimal("unsorted").Per(plan.Exactly(100)), plan.StaleShare: row.Decimal("stats_off").Per(plan.Exactly(100)),
		}
		if stored.Known() && visible.Known() && visible.Value <= stored.Value {
			sizes[plan.LiveRows], sizes[plan.DeadRows] = visible, plan.Exactly(stored.Value-visible.Value)
		}
		record := sized(sizes)
		record.line, record.Table = row.Line, plan.Table{Schema: row.Text("schema"), Name: row.Text("table")}.Parts()
		record.Distribution, record.DistributedBy = readDistStyle(row.Text("diststyle"))
		key := row.Text("sortkey1")
		if chosen, automatic := strings.CutPrefix(key, "AUTO(SORTKEY"); automatic {
			key = strings.Trim(chosen, "()")
		}
		if key != "" && key != "INTERLEAVED" {
			record.SortedBy, record.firstKey = &[]string{key}, true
		}
		records = append(records, record)
	}
	return records, true
}

// readDistStyle reads EVEN, ALL or KEY(column), each of which may stand inside AUTO().
func readDistStyle(text string) (style Style, columns []string) {
	if _, key, found := strings.Cut(text, "KEY("); found {
		style, columns = Hash, []string{strings.TrimRight(key, ")")}
	}
	switch {
	case strings.HasPrefix(text, "AUTO"):
		style = Automatic
	case text == "EVEN":
		style = Random
	case text == "ALL":
		style = Replicated
	}
	return style, columns
}
