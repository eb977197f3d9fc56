package explorer

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"sync"
)

//go:generate go -C web run .

var (
	//go:embed assets/page.html
	pageHTML string
	//go:embed assets/explorer.js
	script string
	//go:embed assets/explorer.css
	style string
	//go:embed assets/licences.txt
	licences string
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Parse(pageHTML))
})

// summary is a list of communities for a reader whose viewer runs no scripts.
type summary struct {
	Title       string
	Communities []card
}

// writePage writes the explorer as one document. With a recording it is a
// report; without, it asks the server it came from.
func writePage(w io.Writer, recording string, summaries []summary) error {
	connect := "'self'"
	if recording != "" {
		connect = "'none'"
	}
	policy := fmt.Sprintf("default-src 'none'; script-src %s; style-src %s; img-src data:; connect-src %s; base-uri 'none'; form-action 'none'",
		digest(script), digest(style), connect)
	return pageTemplate().Execute(w, map[string]any{
		"Policy":    policy,
		"Style":     template.CSS(style),
		"Script":    template.JS(script),
		"Licences":  licences,
		"Recording": recording,
		"Summaries": summaries,
	})
}

// digest names an inline script or style sheet in a content security policy.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
