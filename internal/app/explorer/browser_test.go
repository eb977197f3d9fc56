package explorer

import (
	"context"
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	cdpnetwork "github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/kith/kith/internal/base/fixture"
)

// probe runs before the page. It notes whether the markup ever ran, and keeps
// downloads where a test can read them.
const probe = `
window.pwn = () => { window.pwned = true };
URL.createObjectURL = (blob) => { blob.text().then((text) => { window.saved = text }); return "#" };
HTMLAnchorElement.prototype.click = () => {};
window.$ = (selector) => document.querySelector(selector);
window.texts = (selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent);
window.collisions = () => {
	const boxes = [...document.querySelectorAll("#marks text")].map((text) => text.getBoundingClientRect());
	return boxes.filter((a, i) => boxes.slice(0, i).some((b) =>
		Math.min(a.right, b.right) > Math.max(a.left, b.left) && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2)).length;
};`

// tab is a page in headless Chromium.
type tab struct {
	*testing.T
	ctx context.Context
}

// openTab fails the test if the page throws, breaks its security policy or
// asks for an address that starts with none of the allowed prefixes.
func openTab(t *testing.T, allowed ...string) tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], // with --no-sandbox only for root
		chromedp.ExecPath(fixture.Program(t, "chromium")), chromedp.WindowSize(1280, 900), chromedp.DisableGPU,
		chromedp.Flag("enable-unsafe-swiftshader", true), // WebGL without a GPU
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
	)
	ctx, stopWaiting := context.WithTimeout(context.Background(), 5*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	var mu sync.Mutex
	var faults []string
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch event := event.(type) {
		case *runtime.EventExceptionThrown:
			faults = append(faults, event.ExceptionDetails.Exception.Description)
		case *log.EventEntryAdded:
			if event.Entry.Source == "security" {
				faults = append(faults, event.Entry.Text)
			}
		case *cdpnetwork.EventRequestWillBeSent:
			if !slices.ContainsFunc(append(allowed, "data:"), func(prefix string) bool { return strings.HasPrefix(event.Request.URL, prefix) }) {
				faults = append(faults, "a request for "+event.Request.URL)
			}
		}
	}))
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		stopWaiting()
		mu.Lock()
		defer mu.Unlock()
		for _, fault := range faults {
			t.Error(fault)
		}
	})
	b := tab{t, ctx}
	b.beforeEachPage(probe)
	return b
}

func (b tab) beforeEachPage(script string) {
	b.Helper()
	b.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: script})
		return err
	}))
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	check(b, chromedp.Do(b.ctx, steps...))
}

func (b tab) click(selector string) {
	b.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func evaluate[T any](b tab, expression string) T {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	check(b, err)
	return value
}

// expect waits until the page is at rest and a condition holds.
func (b tab) expect(format string, args ...any) {
	b.Helper()
	condition := fmt.Sprintf(format, args...)
	for deadline := time.Now().Add(45 * time.Second); !evaluate[bool](b, `Boolean($("body[aria-busy=false]") && (`+condition+`))`); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.Fatalf("never true: %s\n%s", condition, evaluate[string](b, `location.hash + "\n" + document.body.innerText`))
		}
	}
}

// typeQuery reaches the search box by its shortcut, and types over what is there.
func (b tab) typeQuery(keys string) {
	b.Helper()
	evaluate[bool](b, "document.activeElement.blur(), true")
	b.do(chromedp.KeyEvent("/"))
	b.expect(`document.activeElement === $("#q") && ($("#q").select(), true)`) // chromedp types even a key that the page took
	b.do(chromedp.KeyEvent(keys))
}

// clickLabel clicks on the picture, where some text is.
func (b tab) clickLabel(text string) {
	b.Helper()
	label := fmt.Sprintf(`[...document.querySelectorAll("#marks text")].find((label) => label.textContent.endsWith(%q))`, text)
	b.expect("%s", label)
	box := evaluate[struct{ X, Y, Width, Height float64 }](b, label+".getBoundingClientRect().toJSON()")
	b.do(chromedp.MouseClickXY(box.X+box.Width/2, box.Y+box.Height/2))
}

func (b tab) download(button string) string {
	b.Helper()
	evaluate[string](b, `window.saved = ""`)
	b.click(button)
	b.expect("window.saved")
	return evaluate[string](b, "window.saved")
}

// openMarkupNode goes from a list's first card to the node named markup, and
// requires that name to be text everywhere, also after a reload.
func (b tab) openMarkupNode() {
	b.Helper()
	b.expect(`$(".card").textContent.includes(%q)`, markup)
	b.click(".card")
	b.expect(`texts("#community .name")[0] === %q && texts("#marks text").includes(%[1]q) && !collisions()`, markup)
	b.click("#community .row")
	for range 2 {
		b.expect(`$("#node h2")?.textContent === %q && texts("#node .name").length > 10`, markup)
		b.expect(`texts("#memberships .row").join() === "hams75%%,players25%%" && $(".card[aria-current=true]") && $("#marks path")`)
		b.expect(`!window.pwned && !$("img")`)
		b.do(chromedp.Reload())
	}
	b.expect(`$("#marks text")`)

	var picture struct {
		Labels []string `xml:"g>text"`
	}
	check(b, xml.Unmarshal([]byte(b.download("#save-svg")), &picture))
	if !slices.Contains(picture.Labels, markup) {
		b.Errorf("the SVG's labels are %q", picture.Labels)
	}
}

func (b tab) checkTable(want int) {
	b.Helper()
	rows, err := csv.NewReader(strings.NewReader(b.download("#save-csv"))).ReadAll()
	check(b, err)
	if len(rows) != 1+want || !slices.ContainsFunc(rows, func(row []string) bool { return row[0] == "'"+formula }) {
		b.Errorf("the CSV has %d rows, want a header and %d with the formula as text", len(rows), want)
	}
}

func TestInChromium(t *testing.T) {
	s := newSite(t, newSubject(t, 150), Options{})
	report, _ := newReport(t, 0, "radio", "chess")
	path := filepath.Join(t.TempDir(), "report.html")
	check(t, os.WriteFile(path, []byte(report), 0o600))
	reportURL := (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
	browser := openTab(t, s.url, reportURL)
	step := func(name string, test func(b tab)) {
		if !t.Run(name, func(t *testing.T) { test(tab{t, browser.ctx}) }) {
			t.FailNow() // each step starts where the last ended
		}
	}

	step("map", func(b tab) {
		b.do(chromedp.Navigate(s.url))
		b.expect(`texts(".card strong").includes(%q) && $("#canvas canvas") && texts("#marks text").length > 6 && !collisions()`, closer)
		b.checkTable(451)
		b.clickLabel("players")
		b.expect(`$("#community h2")?.textContent === "players" && texts("#community .row").length === 100`)
		b.click("#community button")
		b.expect(`new Set(texts("#community .name")).size === 151 && $("#community button").hidden`)
	})
	step("keyboard", func(b tab) {
		b.typeQuery("che")
		b.expect(`texts("#offers span")[0] === "chess"`)
		b.do(chromedp.KeyEvent(kb.ArrowDown + kb.Enter))
		b.expect(`location.hash.startsWith("#q=chess") && $("#cards h2").textContent === "chess"`)
		b.do(chromedp.Focus(chromedp.CSS(".card")), chromedp.KeyEvent(kb.Enter))
		b.expect(`$("#community")`)
		b.do(chromedp.Focus(chromedp.CSS("#community .row")), chromedp.KeyEvent(kb.Enter))
		b.expect(`document.activeElement === $("#node h2")`)
		b.do(chromedp.KeyEvent(kb.Escape))
		b.expect(`$("#community") && !location.hash.includes("node")`)
	})
	step("search, open and reload", func(b tab) {
		b.do(chromedp.SendKeys(chromedp.CSS("#r"), "1"))
		b.typeQuery("radio" + kb.Enter)
		b.expect(`location.hash.startsWith("#q=radio&r=1") && texts(".card").length === 1`)
		b.openMarkupNode()
		b.expect(`$("#q").value === "radio" && $("#r").value === "1"`)
	})
	step("empty and error states", func(b tab) {
		b.typeQuery("chezs" + kb.Enter)
		b.expect(`$("#message h2")?.textContent === "Nothing matches" && texts("#message .chips a").includes("chess")`)
		b.typeQuery("(radio" + kb.Enter)
		b.expect(`$("#message h2")?.textContent === "That did not work"`)
		evaluate[bool](b, "history.go(-2), true")
		b.expect(`$("#node") && $("#message").hidden`)
	})
	step("replaced model", func(b tab) {
		check(b, s.Replace(newSubject(b, 20)))
		b.click("#home")
		b.expect(`$("#size").textContent.startsWith("60 nodes") && $(".card").textContent.includes("21 members")`)
	})
	step("report", func(b tab) {
		b.do(chromedp.Navigate(reportURL))
		b.expect(`$("#search").hidden && texts("#queries a").join() === "All communities,radio,chess" && $("#cards h2").textContent === "radio"`)
		b.openMarkupNode()
		b.click("#queries a")
		b.expect(`$("#cards h2").textContent === "All communities"`)
		b.checkTable(91)
	})
	step("without WebGL", func(b tab) {
		b.beforeEachPage(`const context = HTMLCanvasElement.prototype.getContext;
			HTMLCanvasElement.prototype.getContext = function (kind) { return kind === "2d" ? context.call(this, kind) : null }`)
		b.do(chromedp.Navigate(s.url))
		b.expect(`!$("#canvas canvas") && texts("#ground circle").length === 60 && texts("#ground path").length === 1`)
		b.clickLabel(markup)
		b.expect(`$("#node h2")?.textContent === %q`, markup)
	})
}
