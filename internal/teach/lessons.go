package teach

import (
	"embed"
	"path"

	"github.com/planscope/planscope/plan"
)

// Each file is a statement and what the engine printed for it. Those in records/ are made of a query's JSON,
// by planscope --record. Those in after/ are the plans after the fixes that the course offers.
//
//go:embed lessons
var lessonFiles embed.FS

// Lesson is a plan worth reading.
type Lesson struct {
	ID           string
	Section      string // set on the first lesson of each
	Title, Look  string // Look says what to notice
	Illustrative bool   // written by us, not printed by an engine
	folder       string // within lessons/
	changes      string // the ID of the lesson that this one is compared with, as its "after"
}

// Lessons lists the gallery in reading order.
var Lessons = []Lesson{
	{
		ID: "full-scan", Section: "Trino, step by step", Title: "A full scan",
		Look: "One stage reads every row and every column.",
	},
	{ID: "projection", Title: "A projection", Look: "The scan reads only the columns that the query names."},
	{
		ID: "predicate", Title: "A predicate",
		Look: "The filter is fused into the scan. Compare the rows read with the rows kept.",
	},
	{ID: "order-by", Title: "ORDER BY", Look: "Each worker sorts its share, and the sorted runs are merged."},
	{
		ID: "group-by", Title: "GROUP BY",
		Look: "A partial aggregate shrinks the rows before they are redistributed by the key.",
	},
	{ID: "partitioned-join", Title: "A partitioned join", Look: "Both tables are redistributed by the join key."},
	{
		ID: "broadcast-join", Title: "A broadcast join",
		Look: "The small table is copied to every worker, and the large one stays put.",
	},
	{
		ID: "motions", Section: "Greenplum", Title: "The three Motions",
		Look: "A broadcast, a redistribution and a gather in one star join.",
	},
	{
		ID: "direct-dispatch", Title: "Direct dispatch",
		Look: "A filter on the distribution key sends the query to one segment.",
	},
	{
		ID: "partition-pruning", Title: "Partition pruning",
		Look: "A range on the bare partition key leaves one partition of 36.",
	},
	{
		ID: "correlated-subplan", Title: "A correlated subquery",
		Look: "The SubPlan runs once for each outer row. Look at its loops.",
	},
	{
		ID: "ds-collocated", Section: "Redshift", Title: "Joins that move nothing",
		Look: "DS_DIST_NONE and DS_DIST_ALL_NONE.", Illustrative: true,
	},
	{
		ID: "ds-moving", Title: "Joins that move rows",
		Look: "DS_BCAST_INNER, DS_DIST_INNER and DS_DIST_BOTH.", Illustrative: true,
	},
	{
		ID: "ds-serial", Title: "A join on one slice",
		Look: "DS_DIST_ALL_INNER, above a DS_DIST_OUTER.", Illustrative: true,
	},
	{
		ID: "large-broadcast", Section: "What goes wrong", Title: "Stale statistics, then a broadcast",
		Look: "The optimizer expects 60 rows and broadcasts 600,000.",
	},
	{ID: "skew", Title: "Skew", Look: "Nine rows in ten have the same key, so one task gets them."},
	{ID: "redistribute", Title: "Both sides move", Look: "Neither table is distributed by the join key."},
	{ID: "cross-join", Title: "A cross join", Look: "An OR in the condition leaves no equality to hash on."},
	{ID: "join-explosion", Title: "A join explosion", Look: "The key repeats on both sides."},
	{ID: "missing-stats", Title: "Missing statistics", Look: "ORCA takes a table that was never analyzed for empty."},
	{
		ID: "misestimate", Title: "A wrong estimate",
		Look: "A function in the filter hides the column from its statistics.",
	},
	{ID: "spill", Title: "A spill", Look: "The hash table does not fit in statement_mem."},
	{ID: "small-files", Title: "Small files", Look: "3,000 files hold 40 rows each."},
	{ID: "no-pushdown", Title: "No pushdown", Look: "A cast keeps the file format from skipping rows."},
	{ID: "no-pruning", Title: "No pruning", Look: "to_char around the partition key makes all 36 partitions match."},
	{ID: "single-node", Title: "Work on one node", Look: "A window without PARTITION BY gathers every row."},
	{
		ID: "stored-skew", Title: "A poor distribution key",
		Look: "The table is distributed by customer_id, and nine clicks in ten have the same one.",
	},
	{
		ID: "needless-distinct", Title: "UNION for UNION ALL",
		Look: "Every row is hashed in search of duplicates, and there are none.",
	},
	{
		ID: "costly-expression", Title: "A slow function",
		Look: "A regular expression runs for every row. Its time shows in the scan.",
	},
	{
		ID: "dominant-scan", Title: "SELECT * from a wide table",
		Look: "Every column of every row is read, to return 100 rows.",
	},
	{ID: "bloated-table", Title: "A bloated table", Look: "After a mass DELETE, the scan takes long to find few rows."},
	{ID: "large-result", Title: "A large result", Look: "2 M rows pass through the coordinator to the client."},
	{
		ID: "timed-out", Title: "A query that timed out", folder: "records",
		Look: "Read from Trino's JSON for the query. The Timeline tab shows what still ran at the 6 s limit.",
	},
	{
		ID: "repeated-join", Section: "Larger plans", Title: "One join, five times",
		Look: "Each branch of a UNION ALL joins the same four tables. Click a summary to see its operators.",
	},
	{
		ID: "repeated-cte", Title: "A CTE that runs five times",
		Look: "Trino runs a CTE again wherever it is named. Here that makes 26 stages.",
	},
	{
		ID: "before-and-after", Section: "Did it help?", Title: "Before and after ANALYZE",
		Look: "With fresh statistics, the broadcast goes.", changes: "large-broadcast",
	},
}

// Samples names the lesson that stands for each engine on a first visit.
var Samples = map[plan.Engine]string{plan.Trino: "skew", plan.Greenplum: "large-broadcast", plan.Redshift: "ds-moving"}

// Texts returns the lesson's paste, and the one to compare it with if it has one.
func (l Lesson) Texts() (text, after string, err error) {
	if l.changes == "" {
		text, err = ReadLesson(path.Join(l.folder, l.ID))
		return text, "", err
	}
	text, err = ReadLesson(l.changes)
	if err != nil {
		return "", "", err
	}
	after, err = ReadLesson(l.ID)
	return text, after, err
}

// ReadLesson returns a file of lessons/, named without its extension.
func ReadLesson(name string) (string, error) {
	text, err := lessonFiles.ReadFile("lessons/" + name + ".txt")
	return string(text), err
}
