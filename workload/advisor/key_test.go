package advisor

import "testing"

func TestTypedKeys(t *testing.T) {
	for text, want := range map[string]string{
		"Order_ID": "(order_id)", `(a, "B")`: `(a, "B")`, "REPLICATED": "replicated", "(random)": "(random)",
		"": "", "a b": "", "a,": "", "(a": "", "a); DROP TABLE t": "", "1": "", "*": "",
	} {
		if key, err := ReadKey(text); key.Typed() != want || (err == nil) != (want != "") {
			t.Errorf("%q gives %q, %v; want %q", text, key.Typed(), err, want)
		}
	}
}
