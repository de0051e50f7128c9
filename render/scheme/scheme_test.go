package scheme

import "testing"

func TestEveryLightDarkIsRewritten(t *testing.T) {
	const css = "a{fill:light-dark(#fff, #000);border:1px solid light-dark(red,#111)}"
	for _, c := range []struct{ got, want string }{
		{Light(css), "a{fill:#fff;border:1px solid red}"},
		{Dark(css), "a{fill:#000;border:1px solid #111}"},
		{Both(css), switches + "a{fill:var(--if-light,#fff) var(--if-dark,#000);" +
			"border:1px solid var(--if-light,red) var(--if-dark,#111)}"},
	} {
		if c.got != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}
