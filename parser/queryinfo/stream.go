// Package queryinfo reads the JSON that Trino, Presto and Athena keep of a query that ran.
//
// It takes two steps. Transcribe streams the JSON into a record: text with the plan as EXPLAIN ANALYZE prints it,
// and lines for what only the JSON has. Read then makes the model of that, through package trino. So the lines
// that findings cite, the text that people see and what a link stores are one and the same.
package queryinfo

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/planscope/planscope/parser/jsontree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// HeadSize is how much of an input is looked at to tell whether it is a query's JSON.
const HeadSize = 64 << 10

const maxQueries = 1000

var (
	errTooManyQueries = errors.New("the input is over the limit of 1,000 queries; open one query's JSON")
	errTooManyValues  = errors.New("the query's JSON is over the limit of 2,500,000 figures; " +
		"run EXPLAIN ANALYZE on the query instead")
)

// Every form has two of these keys near its start, in whatever order they are written. A log entry that has a
// plan beside a query's id has only one.
var marks = []string{
	"queryId", "session", "queryStats", "queryState", "transactionId", "outputStage", "jsonRepresentation",
	"addedPreparedStatements", "clearTransactionId", "serverVersion", "ioMetadata",
	"QueryRuntimeStatistics", "Timeline", "TotalExecutionTimeInMillis", "OutputStage", "QueryStagePlan",
}

// Start returns where a query's JSON starts in the head of text, or -1.
func Start(text string) int {
	head := text[:min(len(text), HeadSize)]
	found := findMarks(head)
	if len(found) < 2 {
		return -1
	}
	before := head[:slices.Min(found)]
	if strings.LastIndex(before, title) > strings.LastIndex(before, "\n"+end) { // it is in a record's SQL or message
		return -1
	}
	return opening(before)
}

// Wrapped reports whether text has a query's JSON that Transcribe did not take. The plan within it must not be read
// alone, as if the query had finished.
func Wrapped(text string) bool {
	head := text[:min(len(text), HeadSize)]
	if !strings.Contains(head, "queryId") || HoldsRecord(head) {
		return false
	}
	quotes := strings.NewReplacer(`\"`, `"`, `""`, `"`, "&#34;", `"`, "&quot;", `"`, "'", `"`)
	return len(findMarks(quotes.Replace(head))) >= 2
}

func findMarks(head string) (positions []int) {
	if !strings.Contains(head, `"`) { // as in most plans, which are spared a search for each mark
		return nil
	}
	for _, mark := range marks {
		before, after, found := strings.Cut(head, mark+`"`)
		if found && strings.HasSuffix(before, `"`) && strings.HasPrefix(scan.Unindent(after), ":") {
			positions = append(positions, len(before))
		}
	}
	return positions
}

// opening finds the bracket that opens the document whose first mark follows text. It is the first of the
// least indented ones that start a line, or else the first in the last line, as after a log's prefix.
func opening(text string) int {
	start, least, offset, last := -1, len(text), 0, ""
	for line := range strings.Lines(text) {
		body := scan.Unindent(line)
		indent := len(line) - len(body)
		switch opens := opensJSON(body); {
		case opens && indent < least:
			start, least = offset+indent, indent
		case indent <= least && scan.HasAnyPrefix(body, "}", "]") && strings.Trim(body, "}] \r\n") == "":
			start, least = -1, len(text) // that was another document
		}
		offset, last = offset+len(line), line
	}
	// An apostrophe makes it a literal in a plan, or a value that a program printed.
	if at := strings.Index(last, `{"`); start < 0 && at >= 0 && !strings.Contains(last[:at], "'") {
		return len(text) - len(last) + at
	}
	return start
}

func opensJSON(line string) bool {
	rest := strings.TrimLeft(line, "[{ \t\r\n")
	return len(rest) < len(line) && scan.HasAnyPrefix(line, "{", "[") && (rest == "" || rest[0] == '"')
}

// Transcribe copies the input, with a record in the place of each query's JSON.
func Transcribe(input io.Reader) (string, error) {
	t := &transcript{input: input}
	for {
		if err := t.fill(); err != nil {
			return "", err
		}
		at := Start(string(t.head[:min(len(t.head), HeadSize)]))
		if at < 0 {
			break
		}
		t.text.Write(t.head[:at])
		t.head = t.head[at:]
		err := t.document()
		if _, damaged := errors.AsType[damageError](err); damaged && t.records > 0 { // those before it are whole
			t.text.WriteString("\n")
			t.addPlanless("number "+strconv.Itoa(t.queries+1)+", or of any after it", err)
			return t.text.String(), nil
		}
		if err != nil {
			return "", err
		}
	}
	if _, err := io.Copy(&t.text, io.LimitReader(t, plan.MaxBytes+1)); err != nil {
		return "", err
	}
	switch {
	case t.records == 0 && t.planless != nil:
		return "", t.planless
	case t.text.Len() > plan.MaxBytes:
		return "", plan.ErrTooLarge
	}
	return t.text.String(), nil
}

type transcript struct {
	input            io.Reader
	head             []byte // taken from the input, and not used yet
	text             strings.Builder
	queries, records int
	planless         NoPlansError
}

// Read fills the buffer, because the decoder doubles one that it has to fill again when it is three quarters full.
func (t *transcript) Read(buffer []byte) (n int, err error) {
	n = copy(buffer, t.head)
	t.head = t.head[n:]
	for n < len(buffer) && err == nil {
		var more int
		more, err = t.input.Read(buffer[n:])
		n += more
	}
	return n, err
}

func (t *transcript) fill() error {
	more, err := io.ReadAll(io.LimitReader(t.input, int64(max(HeadSize-len(t.head), 0))))
	t.head = append(t.head, more...)
	return err
}

// document transcribes a query, or a list of them.
func (t *transcript) document() error {
	decoder := newPicker(t, new(int))
	read := t.query
	if decoder.PeekKind() == '[' {
		read = t.list
	}
	if err := read(decoder); err != nil {
		return err
	}
	t.head = slices.Concat(decoder.UnreadBuffer(), t.head)
	return nil
}

func (t *transcript) query(decoder picker) error {
	document, err := decoder.value(field{fields: queryFields()}, 0)
	if err != nil {
		return refusal(err, decoder.InputOffset())
	}
	if document == nil { // a null in a list
		return nil
	}
	return t.add(document)
}

func (t *transcript) list(decoder picker) error {
	_, _ = decoder.ReadToken() // the bracket, which has been seen
	for decoder.PeekKind() != ']' {
		if err := t.query(decoder); err != nil {
			return err
		}
	}
	_, _ = decoder.ReadToken() // likewise
	return nil
}

func (t *transcript) add(document *jsontree.Value) error {
	t.queries++
	if t.queries > maxQueries {
		return errTooManyQueries
	}
	if t.text.Len() > 0 {
		t.text.WriteString("\n")
	}
	q := newQuery(document)
	if !q.hasPlan() {
		t.addPlanless(cmp.Or(q.Run.ID, "number "+strconv.Itoa(t.queries)), q.refusal())
		return nil
	}
	record, err := q.record()
	t.records++
	t.text.WriteString(record)
	if t.text.Len() > plan.MaxBytes {
		return errRecordTooLarge
	}
	return err
}

// Among other queries, one without a plan leaves a line that starts so.
const planless = "No plan is in the JSON of query "

func (t *transcript) addPlanless(id string, cause error) {
	t.planless = append(t.planless, Planless{id, cause})
	t.text.WriteString(oneLine(planless+id+": "+cause.Error()) + "\n")
}

// ReadPlanless reads the line that stands for a query without a plan.
func ReadPlanless(line string) (name, cause string, found bool) {
	rest, found := strings.CutPrefix(line, planless)
	if !found {
		return "", "", false
	}
	id, cause, _ := strings.Cut(rest, ": ")
	return "query " + id, cmp.Or(cause, "its JSON has none"), true // older records give no cause
}

// Planless is a query whose JSON has no plan.
type Planless struct {
	ID    string
	Cause error
}

// NoPlansError refuses JSON in which no query has a plan. Its message is that of the first.
type NoPlansError []Planless

func (e NoPlansError) Error() string { return e[0].Cause.Error() }

// damageError refuses JSON that cannot be read to its end.
type damageError struct {
	fault  string
	offset int64
}

func (e damageError) Error() string {
	return fmt.Sprintf("the query's JSON is %s after %s; save it again as a file, unchanged, and open that",
		e.fault, plan.Exactly(float64(e.offset)).Bytes())
}

func isSyntax(err error) bool {
	_, syntax := errors.AsType[*jsontext.SyntacticError](err)
	return syntax || errors.Is(err, io.ErrUnexpectedEOF)
}

// refusal words an error that came while the given number of bytes had been read. The decoder wraps all that it
// meets as errors of syntax.
func refusal(err error, offset int64) error {
	syntax, wrapped := errors.AsType[*jsontext.SyntacticError](err)
	fault := "broken"
	switch {
	case errors.Is(err, plan.ErrQueryTooLarge):
		return plan.ErrQueryTooLarge
	case errors.Is(err, io.ErrUnexpectedEOF):
		fault = "cut off"
	case !wrapped:
		return err
	case strings.Count(string(syntax.JSONPointer), "/") > jsontree.MaxNesting: // in a member that is passed over
		return plan.ErrTooDeep
	}
	return damageError{fault, offset}
}
