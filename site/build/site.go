package main

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"html"
	"os"
	"path"
	"strings"
	"text/template"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/graphviz"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/graph"
)

// site collects files, and stops at the first error.
type site struct {
	files files
	err   error
}

func (s *site) must(text string, err error) string {
	if s.err == nil {
		s.err = err
	}
	return text
}

func (s *site) read(name string) string {
	content, err := os.ReadFile(name)
	return s.must(string(content), err)
}

func fingerprint(content string) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:5])
}

// add names a file of the hosted site by its content.
func (s *site) add(name, content string) string {
	name = strings.TrimSuffix(name, path.Ext(name)) + "-" + fingerprint(content) + path.Ext(name)
	s.files["site/"+name] = []byte(content)
	return name
}

// page fills the blanks of index.html.
type page struct{ Policy, Head, Icon, Preview, Verdict, Download, Scripts string }

func buildSite(m modules) (files, error) {
	s := &site{files: files{}}
	packed, err := m.script()
	if err != nil {
		return nil, err
	}
	hosted := settings{
		Worker:   s.must(script("worker.ts", settings{}, m.support)),
		Go:       s.add("planscope.wasm", string(m.planscope)),
		Graphviz: s.add("graphviz.wasm", string(m.graphviz)),
		Modules:  s.add("modules.js", packed),
	}
	inline := settings{Worker: hosted.Worker, Inline: true}
	notices := s.must(thirdPartyNotices())
	s.files["site/notices.txt"] = []byte(notices)

	light := settings{Workbench: s.add("workbench.js", s.must(script("figure-tools.ts", hosted, nil)))}
	s.files["site/planscope.js"] = []byte(onlyInBrowser(s.must(script("embed.ts", light, nil))))
	s.files["planscope.bundle.js"] = []byte(onlyInBrowser(packed + s.must(script("bundle.ts", inline, nil))))

	look := look{
		style: s.must(styleSheet("site/src/page.css")),
		icon:  s.must(minified("image/svg+xml", s.read("site/icon.svg"))),
	}
	look.verdict, look.preview = s.preview()
	s.addSingleFile(look, inline, packed, notices)
	s.addHostedPage(look, hosted)
	return s.files, s.err
}

// look is what the single file and the hosted page both show before any plan.
type look struct{ style, icon, verdict, preview string }

func (s *site) addSingleFile(l look, inline settings, packed, notices string) {
	main := s.must(script("page.ts", inline, nil))
	p := page{
		Policy:  policy(allow(l.style), allow(main)+" "+allow(packed), "blob:", "'none'"),
		Verdict: l.verdict, Icon: dataURL(l.icon), Preview: dataURL(l.preview),
	}
	document := s.page(p, "<style>"+l.style+"</style>", "<script>"+main+"</script><script>"+packed+"</script>")
	s.files["planscope.html"] = []byte(document + "<!--\n" + strings.ReplaceAll(notices, "--", "- -") + "-->\n")
	s.files["site/planscope.html"] = s.files["planscope.html"]
}

func (s *site) addHostedPage(l look, hosted settings) {
	early := s.must(script("early.ts", settings{Go: hosted.Go, Graphviz: hosted.Graphviz}, nil))
	p := page{
		Policy:  policy(allow(l.style), "'self' "+allow(early), "'self' blob:", "'self'") + "; manifest-src 'self'",
		Verdict: l.verdict, Icon: s.add("icon.svg", l.icon), Preview: s.add("preview.svg", l.preview),
		Download: `<a slot="more" href="planscope.html" download title="The whole application in one file">Download</a>`,
	}
	main := s.add("page.js", s.must(script("page.ts", hosted, nil)))
	manifest := s.add("manifest.json", fmt.Sprintf(`{"name":"Planscope","start_url":".","display":"standalone",`+
		`"icons":[{"src":%q,"sizes":"any","type":"image/svg+xml"}]}`, p.Icon))
	hosted.Worker, hosted.Offline = "", []string{main, hosted.Go, hosted.Graphviz, p.Icon, p.Preview, manifest}
	hosted.Version = fingerprint(strings.Join(hosted.Offline, "") + l.style + early + s.read("index.html"))
	head := fmt.Sprintf(`<meta name="version" content="%s"><link rel="manifest" href="%s">`+
		`<script defer src="%s"></script><script>%s</script><style>%s</style>`,
		hosted.Version, manifest, main, early, l.style)
	s.files["site/index.html"] = []byte(s.page(p, head, ""))
	s.files["site/service-worker.js"] = []byte(s.must(script("service-worker.ts", hosted, nil)))
}

// onlyInBrowser makes a script do nothing in Node, where a site that renders on the server imports it too.
func onlyInBrowser(script string) string { return "globalThis.document&&(()=>{" + script + "})();\n" }

// page adds styles and scripts after minifying, since the policy names them by their hashes.
func (s *site) page(p page, head, scripts string) string {
	const headMark, scriptsMark = "<template id=\"head\"></template>", "<template id=\"scripts\"></template>"
	p.Head, p.Scripts = headMark, scriptsMark
	var filled strings.Builder
	t, err := template.New("").Parse(s.read("index.html"))
	if err == nil {
		err = t.Execute(&filled, p)
	}
	document := s.must(minified("text/html", s.must(filled.String(), err)))
	return strings.NewReplacer(headMark, head, scriptsMark, scripts).Replace(document)
}

// policy lets nothing be sent anywhere but to the site's own host, and from the single file not even there.
func policy(style, script, worker, connect string) string {
	return fmt.Sprintf("default-src 'none'; script-src %s 'wasm-unsafe-eval'; style-src %s; worker-src %s; "+
		"connect-src %s; img-src %s data: blob:; base-uri 'none'; form-action 'none'",
		script, style, worker, connect, strings.TrimSuffix(connect, "'none'"))
}

func allow(inline string) string {
	sum := sha256.Sum256([]byte(inline))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func dataURL(svg string) string {
	return "data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString([]byte(svg))
}

// preview draws a lesson ahead of time, so that a first visit shows the product before its WebAssembly arrives.
func (s *site) preview() (verdict, svg string) {
	report, err := planscope.Read(s.read("internal/teach/lessons/large-broadcast.txt"), "")
	if s.must("", err); err != nil {
		return "", ""
	}
	p := report.Plans[0]
	scene := graph.New(p, graph.Options{})
	s.must("", scene.Layout(graphviz.Layout))
	picture := graph.File("", graph.Figure{Scene: scene, Metric: plan.ByTime})
	return html.EscapeString(p.Verdict), s.must(minified("image/svg+xml", string(picture)))
}
