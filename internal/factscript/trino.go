package factscript

// Trino has no catalog that tells of all tables at once, so each gets statements of its own, any of which may fail.

import (
	"encoding/json"
	"strings"

	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
)

// Each of these ends a statement that prints a record of sizes: a pattern for format(), its values, and their source.
const (
	// The snapshot's totals are there without reading a manifest. $files would not do, as it may leave out delete files.
	icebergTotals = `'{"rows":%s,"dead_rows":%s,"bytes":%s,"files":%s,"delete_files":%s}',
  element_at(total, 'total-records') - dead, dead, element_at(total, 'total-files-size'),
  element_at(total, 'total-data-files'), element_at(total, 'total-delete-files')) || '}' AS table_facts
FROM (SELECT total, element_at(total, 'total-position-deletes') + element_at(total, 'total-equality-deletes') AS dead
  FROM (SELECT transform_values(summary, (k, v) -> try_cast(v AS bigint)) AS total
    FROM {$snapshots} JOIN {$refs} r USING (snapshot_id) WHERE r.name = 'main'));
`
	icebergPartitions = `'{"partitions":%s,"most_files":%s}', count(*), max(file_count)) || '}' AS table_facts
FROM {$partitions};
`
	// $properties has a column only for the properties that are set, so naming one could fail.
	hiveTotals = `'{"files":%s,"bytes":%s}',
  try_cast(json_extract_scalar(properties, '$.numfiles') AS bigint),
  try_cast(json_extract_scalar(properties, '$.totalsize') AS bigint)) || '}' AS table_facts
FROM (SELECT CAST((SELECT * FROM {$properties}) AS json) AS properties);
`
	hivePartitions = `'{"partitions":%s}', count(*)) || '}' AS table_facts
FROM {$partitions};
`
	// No metadata table has the files of Hive's partitions, only the rows do. Of a large table this tells nothing.
	hiveFiles = `'{"files":%s,"bytes":%s,"most_files":%s}', sum(files), sum(bytes), max(files)) || '}' AS table_facts
FROM (SELECT count(*) AS files, sum(size) AS bytes, sum(found) AS found
  FROM (SELECT part, size, count(*) AS found
    FROM (SELECT "$partition" AS part, "$path" AS path, "$file_size" AS size FROM {} LIMIT 1000000)
    GROUP BY part, path, size)
  GROUP BY part)
HAVING sum(found) < 1000000;
`
)

func trino(tables []plan.Table, plans []*plan.Plan) string {
	scans := map[plan.Table]*plan.Reads{}
	for _, p := range plans {
		for _, op := range p.Operators {
			if op.Reads == nil {
				continue
			}
			name := plan.TableOf(op.Reads.Table.Parts()...)
			if scans[name] == nil || op.Reads.Partitioned {
				scans[name] = op.Reads
			}
		}
	}
	var script strings.Builder
	script.WriteString("-- With Trino's client: trino --ignore-errors -f facts.sql\n-- If a statement fails, go on with the rest.\n")
	for i, t := range tables {
		script.WriteString("\n" + placed(i+1, len(tables)+1, catalog.Record{About: t.Parts()}))
		script.WriteString("SHOW CREATE TABLE " + sqltext.Table(t) + ";\nSHOW STATS FOR " + sqltext.Table(t) + ";\n")
		for _, statement := range sizeStatements(scans[t]) {
			script.WriteString(sizesOf(t, statement))
		}
	}
	return script.String() + "\n" + placed(len(tables)+1, len(tables)+1, catalog.Record{})
}

func sizeStatements(scan *plan.Reads) []string {
	switch {
	case scan == nil:
	case scan.Connector == plan.Iceberg:
		return []string{icebergTotals, icebergPartitions}
	case scan.Connector == plan.Hive && scan.Partitioned:
		return []string{hivePartitions, hiveFiles}
	case scan.Connector == plan.Hive:
		return []string{hiveTotals}
	}
	return nil
}

func sizesOf(t plan.Table, statement string) string {
	var replacements []string
	for _, suffix := range []string{"", "$snapshots", "$refs", "$partitions", "$properties"} {
		parts := t.Parts()
		parts[len(parts)-1] += suffix
		replacements = append(replacements, "{"+suffix+"}", sqltext.Quote(parts...))
	}
	name, _ := json.Marshal(t.Parts()) // only strings
	return "SELECT " + mark + " || " + sqltext.String(`{"table":`+string(name)+`,"sizes":`) + " || format(" +
		strings.NewReplacer(replacements...).Replace(statement)
}
