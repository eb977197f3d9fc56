package explorer

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"html"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/kith/kith/search"
)

func newReport(t *testing.T, threads int, queries ...string) (string, ReportSummary) {
	t.Helper()
	var page strings.Builder
	summary, err := WriteReport(t.Context(), &page, newSubject(t, 30), ReportOptions{Queries: queries, Search: search.Options{Threads: threads}})
	check(t, err)
	return page.String(), summary
}

func TestReportIsRepeatableAndKeepsIgnoredColumnsOut(t *testing.T) {
	page, summary := newReport(t, 1, "radio", "nowhere", "radio")
	if again, _ := newReport(t, 4, "radio", "nowhere"); page != again {
		t.Error("two runs differ")
	}
	if summary.Nodes != 90 || len(summary.Notes) != 1 || !strings.Contains(summary.Notes[0], `"nowhere" finds no community`) {
		t.Errorf("summary %+v", summary)
	}
	if strings.Contains(page, markup) || !strings.Contains(page, html.EscapeString(markup)) {
		t.Error("the summary without scripts does not show the leader as text")
	}
	if !strings.Contains(page, "== sigma ==") {
		t.Error("the libraries' licences are missing")
	}

	packed, err := base64.StdEncoding.DecodeString(html.UnescapeString(regexp.MustCompile(`data-gzip="(.*?)"`).FindStringSubmatch(page)[1]))
	check(t, err)
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	check(t, err)
	recorded, err := io.ReadAll(unpacker)
	check(t, err)
	if !bytes.Contains(recorded, []byte("radio player")) || bytes.Contains(recorded, []byte(secret)) {
		t.Error("the report should hold the text column and not the ignored one")
	}
}

// These would end or swallow the element that the bundle is written into.
func TestBundleCanBeInlined(t *testing.T) {
	for text, pattern := range map[string]string{script: `(?i)</script|<!--`, style: `(?i)</style`} {
		if found := regexp.MustCompile(pattern).FindString(text); found != "" {
			t.Errorf("the bundle has %q", found)
		}
	}
}
