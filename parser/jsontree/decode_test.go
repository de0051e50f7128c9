package jsontree_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/planscope/planscope/parser/jsontree"
)

type name string

type sample struct {
	Text    name `json:"the_text,omitempty"`
	Count   int
	Sure    *bool
	Lists   *[]string
	Sizes   map[name]*float64
	Inner   []sample
	Ignored string `json:"-"`
	private string
}

func TestDecodeAgreesWithTheStandardLibrary(t *testing.T) {
	const whole = `{"the_text":"a\n\u00e9","Count":-3,"sure":false,"Lists":[],"Sizes":{"a":1e3,"b":null},` +
		`"Inner":[{"Lists":["x",null]},null],"Ignored":"x","-":"x","private":"x","other":[{"a":[1]}]} | a border`
	texts := []string{
		`null`, `{}`, `[]`, `{"Sure":null}`, `{"Count":1,"Count":2}`, "{\"the_text\":\"\xff\"}", `{"Count":1.5}`,
		`{"Count":"1"}`, `{"Count":99999999999999999999}`, `{"Sizes":{"a":1e999}}`, `{"Sizes":[]}`, `{"Inner":{}}`,
		`{"the_text":1}`, `{"Lists":["a"}}`, `{"Count":1]`, `{"Count":1,}`, `{1:1}`,
	}
	for end := range len(whole) + 1 {
		texts = append(texts, whole[:end])
	}
	for _, text := range texts {
		want, got := sample{private: "kept"}, sample{private: "kept"}
		refusal := json.NewDecoder(strings.NewReader(text)).Decode(&want)
		err := jsontree.Decode(text, &got)
		if (err == nil) != (refusal == nil) || err == nil && !reflect.DeepEqual(got, want) {
			t.Errorf("%s is read as %+v (%v), and should be %+v (%v)", text, got, err, want, refusal)
		}
	}
}
