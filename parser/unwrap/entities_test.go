package unwrap

import "testing"

func TestEntities(t *testing.T) {
	const text, want = "-&gt;&nbsp;&#39;a&#x27; &amp;lt; &#9492;&#160;a & b; &other; &gt", "-> 'a' &lt; └ a & b; &other; &gt"
	if got := decodeEntities(text); got != want {
		t.Error(got)
	}
}
