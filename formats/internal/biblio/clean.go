package biblio

import (
	"html"
	"regexp"
	"strings"
	"sync"
)

var debris = sync.OnceValue(func() (d struct{ entity, tag, copyright *regexp.Regexp }) {
	d.entity = regexp.MustCompile(`&(#\w+|[A-Za-z]{2,8});`)
	d.tag = regexp.MustCompile(`</?(i|b|em|strong|sub|sup|inf|scp|p|italic|bold|(jats|mml):[a-z-]+)( [^<>]*)?/?>`)
	d.copyright = regexp.MustCompile(`(Copyright:? )?(©|\([Cc]\) ?(19|20)\d\d|Copyright (19|20)\d\d)`)
	return d
})

// clean takes from a record what services leave in its text: HTML, a publisher's
// notice after the abstract, and words in place of none. They would name communities.
func (r *Record) clean() {
	for _, field := range []Field{Title, Abstract, Keywords, IndexTerms, Authors, Source, Addresses, Institutions} {
		cell := r.Cells[field]
		for range 2 { // some are escaped twice
			if strings.Contains(cell, "&") {
				cell = debris().entity.ReplaceAllStringFunc(cell, html.UnescapeString)
			}
		}
		if strings.Contains(cell, "</") {
			cell = debris().tag.ReplaceAllString(cell, "")
		}
		r.Cells[field] = cell
	}
	const longestNotice = 200
	abstract := r.Cells[Abstract]
	from := max(len(abstract)-longestNotice, min(len(abstract), 1))
	if tail := abstract[from:]; strings.Contains(tail, "©") || strings.Contains(tail, ") 20") || strings.Contains(tail, ") 19") || strings.Contains(tail, "Copyright") {
		if at := debris().copyright.FindStringIndex(tail); at != nil {
			r.Cells[Abstract] = strings.TrimSpace(abstract[:from+at[0]])
		}
	}
	for _, field := range []Field{Title, Abstract} {
		if cell := r.Cells[field]; cell == "[No abstract available]" || cell == "[No title available]" || cell == "[Not Available]." {
			r.Cells[field] = ""
		}
	}
}
