package queryinfo

import (
	"testing"

	"github.com/planscope/planscope/parser/jsontree"
	"github.com/planscope/planscope/plan"
)

func TestSymbolKeysOfEachRelease(t *testing.T) {
	for _, key := range []string{"user_id", "user_id<bigint>", "6|bigint|user_id", "dXNlcl9pZA==:YmlnaW50"} {
		if got := symbolOfKey(key); got != "user_id" {
			t.Errorf("%s is %q", key, got)
		}
	}
}

func member(text string) *jsontree.Value {
	return &jsontree.Value{Items: []*jsontree.Value{{Key: "k", Text: text}}}
}

func TestTimesOfEachForm(t *testing.T) {
	for _, text := range []string{"1.50m", "90", "90000ms", "9.0E10ns", "PT1M30S"} {
		if got := millis(member(text), "k"); got != plan.Exactly(90_000) {
			t.Errorf("%s is %v", text, got)
		}
	}
	for _, text := range []string{
		"2023-11-14T22:13:20.500Z", "2023-11-14T23:13:20.5+01:00", "1700000000.5", "1700000000500ms",
		"2023-11-14T22:13:20.500+0000", "2023-11-14 22:13:20.5",
	} {
		if got := instant(member(text), "k"); got != plan.Exactly(1_700_000_000_500) {
			t.Errorf("%s is %v", text, got)
		}
	}
	if millis(member("NaN"), "k").Known() || instant(member("0ms"), "k").Known() || size(nil, "k").Known() {
		t.Error("an unknown figure is known")
	}
}
