package session_test

import (
	"regexp"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/session"
)

func TestSearchFindsWhatThePlanAndThePageSay(t *testing.T) {
	const verbose = `Hash Join  (cost=1.00..9.00 rows=5 width=4)
  Hash Cond: (o.shop_id = s.id)
  ->  Seq Scan on "Sales".orders o  (cost=0.00..1.00 rows=5 width=4)
        Filter: (total > 5)
  ->  Hash  (cost=1.00..1.00 rows=5 width=4)
        ->  Seq Scan on shops s  (cost=0.00..1.00 rows=5 width=4)`
	trino := plantest.File(t, "trino/six-way-join.analyze")
	firstMatch := regexp.MustCompile(`<button[^>]*>([^<]*) <small>`)
	for _, c := range []struct{ text, words, want string }{
		{verbose, "Filter", "Seq Scan on orders"},
		{verbose, "hash  cond", "Hash Join"},
		{verbose, "Filter: (total", "Seq Scan on orders"},
		{verbose, "sales.orders", "Seq Scan on orders"},
		{verbose, `"Sales"."orders"`, "Seq Scan on orders"},
		{verbose, "public.shops", "Seq Scan on shops"},
		{verbose, "orders.total", "Seq Scan on orders"},
		{verbose, "o.shop_id", "Hash Join"},
		{verbose, "archive.orders", ""},
		{verbose, "shops.total", ""},
		{trino, "Fragment 7", "Fragment 7"},
		{trino, "hive.shop.region", "on region"},
		{trino, "shop.region", "on region"},
		{trino, "Fragment 49", ""},
	} {
		p := open(c.text)
		_, parts := p.server.Handle(session.Request{Action: "search", Search: c.words}, nil)
		first := firstMatch.FindStringSubmatch(parts["results"])
		if (first == nil) != (c.want == "") || first != nil && !regexp.MustCompile(c.want).MatchString(first[1]) {
			t.Errorf("%q: want %q first, got %s", c.words, c.want, parts["results"])
		}
	}
}
