package workload

// What the user knows and the plans do not show: the DDL, and keys that are typed in.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/workload/advisor"
)

// Setup is what the user knows and the plans do not show. The zero value will do.
type Setup struct {
	DDL      string    // of the tables as they are
	DDLFiles []DDLFile // more of it, which is read in order after DDL
	Keys     []Choice  // present keys, which go before the DDL's
	Nodes    int       // of a Redshift cluster
	// WhatIf has keys to try in place of the advised ones.
	WhatIf []Choice
}

// DDLFile is a file's text, and the name by which the report says what it could not read there.
type DDLFile struct{ Name, Text string }

// Choice gives a table a key, both as a user types them: "shop.orders", and "order_id" or "replicated".
type Choice struct {
	Table string `json:"table"`
	Key   string `json:"key"`
}

// applyDDL settles each engine's tables, and lists what it could not use. The DDL does not say whose it is, so each
// engine reads it, and what is listed comes from the one that reads it best.
func (c *Collector) applyDDL(setup Setup) (settled []*tally, unread []Unread, err error) {
	files := setup.DDLFiles
	if strings.TrimSpace(setup.DDL) != "" {
		files = slices.Concat([]DDLFile{{"the DDL", setup.DDL}}, files)
	}
	used := false
	for _, t := range c.engines {
		tables := catalog.New(t.engine)
		var refused error
		for _, file := range files {
			if err := tables.Read(file.Name, file.Text); err != nil && refused == nil {
				refused = fmt.Errorf("%s cannot be used: %w", file.Name, err)
			}
		}
		t = c.settle(t, tables)
		settled, err = append(settled, t), cmp.Or(err, refused)
		if notices := t.naming.notices(); t.naming.usesDDL() && (!used || len(notices) < len(unread)) {
			used, unread = true, c.listNotices(notices)
		}
	}
	if err == nil && len(files) > 0 && !used {
		err = errors.New("the DDL is of none of the tables in the plans")
	}
	return settled, unread, err
}

func (n *naming) usesDDL() bool {
	return slices.ContainsFunc(n.tables, func(table *namedTable) bool {
		name := table.name
		name.Ambiguous = false
		_, match := n.lookup(name)
		return match != catalog.Missing
	})
}

func (n *naming) notices() []catalog.Notice {
	notices := slices.Clone(n.catalog.Notices)
	for _, table := range n.unclear {
		source := cmp.Or(table.Kind.Source, table.Distribution.Source, catalog.Source{File: "the DDL"})
		notices = append(notices, catalog.Notice{Source: source, Message: "The plans have " + table.Name.Name +
			" in several schemas, and this names none, so it was not used."})
	}
	return notices
}

func (c *Collector) listNotices(notices []catalog.Notice) (unread []Unread) {
	for _, notice := range notices {
		file, cause := notice.File, strings.TrimSuffix(notice.Message, ".")
		if c.options.Redact {
			file, cause = "the DDL", hiddenCause
		}
		unread = append(unread, Unread{File: file, Line: notice.Line, Parts: 1, Lines: []int{notice.Line}, Cause: cause})
	}
	return unread
}

// advisorTable tells the advisor what the plans' scans and the DDL show of a table.
func (c *Collector) advisorTable(settled *tally, id int) advisor.Table {
	t := settled.tables[id]
	table := advisor.Table{
		Name: t.name, Home: t.id, Rows: t.size(), Partitioned: t.partitioned,
		OneCopy: t.oneCopy.best(), AllCopies: t.allCopies.best(),
	}
	if t.name.Ambiguous {
		table.Barred = "its name is ambiguous"
	}
	for _, name := range t.named.rivals {
		if rival := settled.naming.byName[name]; rival != nil {
			table.Rivals = append(table.Rivals, rival.id())
		}
	}
	known := t.named.known
	if known == nil {
		return table
	}
	// A plan shows only the rows that it read or expected, and cannot tell one copy from all.
	if rows := known.Stored().Sizes[plan.LiveRows]; rows.Known() {
		table.Rows, table.OneCopy = rows, rows
	}
	table.Unmanaged = known.Temporary || known.Kind.Value == catalog.External
	declared := c.declared(t.named.name, known)
	table.Barred, table.Declared.Unique = declared.FixedLayout(), declared.Unique
	table.Declared.Key = advisor.Key{
		Style: declaredStyles[known.Distribution.Value.Style], Columns: c.shownColumns(known.Distribution.Value.Columns),
	}
	for _, column := range known.Columns {
		table.Declared.Columns = append(table.Declared.Columns, c.shownColumn(column.Name))
	}
	return table
}

// What Redshift has chosen for an automatic distribution is left for the plans to show.
var declaredStyles = map[catalog.Style]advisor.Style{
	catalog.Hash: advisor.Hash, catalog.Random: advisor.Random, catalog.Replicated: advisor.Replicated,
}

// chosenKeys has the keys that the user typed, for each engine by the tables' ids.
type chosenKeys map[*tally]map[int]advisor.Key

func (c *Collector) readChoices(choices []Choice, settled []*tally) (chosenKeys, error) {
	chosen := chosenKeys{}
	for _, choice := range choices {
		found := false
		for _, t := range settled {
			tables := t.naming.find(tableNamed(choice.Table, t.engine))
			if tables == nil || !t.profile.StoresByKey {
				continue
			}
			key, err := t.readKey(choice.Key, tables)
			if err != nil {
				return nil, fmt.Errorf("%s cannot have the key %q: %w", choice.Table, choice.Key, err)
			}
			if chosen[t] == nil {
				chosen[t] = map[int]advisor.Key{}
			}
			key.Columns = c.shownColumns(key.Columns)
			chosen[t][tables[0].id()], found = key, true
		}
		if !found {
			return nil, fmt.Errorf("no plan of Greenplum or Redshift has a table %s", choice.Table)
		}
	}
	return chosen, nil
}

// readKey refuses a key that the table cannot have.
func (t *tally) readKey(text string, tables []*namedTable) (advisor.Key, error) {
	key, err := advisor.ReadKey(text)
	switch {
	case err != nil:
		return key, err
	case len(tables) > 1:
		return key, fmt.Errorf("several tables have that name, so give its schema too, as in %s", dotted(tables[0].name))
	case t.profile.KeyIsOneColumn && len(key.Columns) > 1:
		return key, errors.New(t.profile.Name + " distributes a table by one column only")
	}
	for _, name := range key.Columns {
		if known := tables[0].known; known != nil && known.AllColumns && known.Column(name) == nil {
			return key, fmt.Errorf("the DDL gives it no column %s", name)
		}
	}
	return key, nil
}

// tableNamed reads a table's name, which may have an alias after it. It is empty if the text starts with none.
func tableNamed(text string, engine plan.Engine) (name plan.Table) {
	for s := range sql.Statements("TRUNCATE "+text, engine) {
		if target := s.Root.Child(sql.Target); target != nil {
			return target.Table()
		}
	}
	return name
}
