package explorer

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/search"
)

// What keeps a report small enough to send.
const (
	mostReported       = 5 * cardsPerPage // communities of one list
	drawnPerList       = 10_000           // members, over all of one list's communities
	neighboursReported = 15
	mostRowsReported   = 200_000 // of one CSV download
)

// ReportOptions chooses what a report holds besides the map.
type ReportOptions struct {
	Queries []string
	Search  search.Options // for every query, and its seed and threads for everything
}

// ReportSummary says what a report holds.
type ReportSummary struct {
	Communities int      `json:"communities"`
	Nodes       int      `json:"nodes"` // those that it describes
	Notes       []string `json:"notes,omitempty"`
}

// recording is the answers that a report's page will ask for.
type recording struct {
	Queries []string `json:"queries"`
	Answers []answer `json:"answers"`

	summaries     []summary
	nodes         map[int32]bool
	ReportSummary `json:"-"`
}

type answer struct {
	Path   string            `json:"path"`
	Params map[string]string `json:"params"`
	Body   any               `json:"body"`
}

// WriteReport writes the explorer as one HTML file, which needs no server. It
// leaves out the columns that the model ignores, which often identify people.
func WriteReport(ctx context.Context, w io.Writer, subject *Subject, o ReportOptions) (ReportSummary, error) {
	r := &recording{Queries: []string{}, nodes: map[int32]bool{}}
	err := withAtlas(subject, Options{Seed: o.Search.Seed, Threads: o.Search.Threads}, func(a *atlas) error {
		all, err := a.waitForChart(ctx)
		if err != nil {
			return err
		}
		about := a.info()
		about.Weights = []string{}
		r.Answers = append(r.Answers, answer{"info", map[string]string{}, about})
		for _, query := range o.Queries {
			if slices.Contains(r.Queries, query) {
				continue
			}
			r.Queries = append(r.Queries, query)
			if err := r.recordList(ctx, a, question{true, query, o.Search}); err != nil {
				return err
			}
		}
		if err := r.recordList(ctx, a, question{}); err != nil {
			return err
		}
		// What kith set aside itself, such as addresses, is not sent to others unasked.
		published := func(c *dataset.Column) bool { return !c.IsSetAside() }
		for _, v := range slices.Sorted(maps.Keys(r.nodes)) {
			detail := a.node(v, all, page{0, neighboursReported}, published)
			r.Answers = append(r.Answers, answer{"node", map[string]string{"id": detail.ID}, detail})
		}
		r.Nodes = len(r.nodes)
		return r.write(w)
	})
	return r.ReportSummary, err
}

// recordList records a list's pages, and the communities on them.
func (r *recording) recordList(ctx context.Context, a *atlas, q question) error {
	l, all, err := a.list(ctx, q)
	if err != nil {
		return err
	}
	path, title, params := "communities", "All communities", map[string]string{}
	kept := list.First(l.communities, mostReported)
	if q.isSearch {
		path, title, params["q"] = "search", cmp.Or(q.query, "Leading communities"), q.query
		l.search.Seconds = 0 // the same input gives the same file
		if len(kept) == 0 {
			r.Notes = append(r.Notes, fmt.Sprintf("%q finds no community. %s", q.query, strings.Join(l.notes, " ")))
		}
	}
	if len(kept) < len(l.communities) {
		l.notes = append(l.notes, fmt.Sprintf("This report holds the leading %d of %d communities.", len(kept), len(l.communities)))
		r.Notes = append(r.Notes, l.notes[len(l.notes)-1])
	}
	r.summaries = append(r.summaries, summary{title, l.cards(page{0, cardsPerPage}).Communities})
	r.Communities += len(kept)

	for offset := 0; offset < max(len(kept), 1); offset += cardsPerPage {
		p, paged := page{offset, cardsPerPage}, maps.Clone(params)
		paged["offset"] = strconv.Itoa(offset)
		overview, err := a.drawOverview(ctx, l, pageOf(kept, p), all)
		if err != nil {
			return err
		}
		r.Answers = append(r.Answers, answer{path, paged, l.cards(p)})
		r.recordNetwork(path, paged, overview)
	}

	drawn := min(mostDrawn, drawnPerList/max(len(kept), 1))
	networks := make([]*network, len(kept))
	err = parallel.Try(ctx, a.options.Threads, len(kept), 1, func(_, i, _ int) (err error) {
		networks[i], err = a.drawCommunity(ctx, &kept[i], all, drawn)
		return err
	})
	if err != nil {
		return err
	}
	rows := 0
	for i, c := range kept {
		at := fmt.Sprintf("%s/%d", path, c.Rank)
		r.Answers = append(r.Answers, answer{at, params, a.members(&c, all, page{0, min(drawn, rowsPerPage)})})
		r.recordNetwork(at, params, networks[i])
		if rows += c.Size; rows > mostRowsReported {
			continue
		}
		var csv strings.Builder
		if err := formats.WriteCSV(&csv, a.table(l, kept[i:i+1], all)); err != nil {
			return err
		}
		r.Answers = append(r.Answers, answer{at + "/members.csv", params, csv.String()})
	}
	return nil
}

func (r *recording) recordNetwork(path string, params map[string]string, n *network) {
	r.Answers = append(r.Answers, answer{path + "/network", params, n})
	for _, dot := range n.Nodes {
		r.nodes[dot.node] = true
	}
}

func (r *recording) write(w io.Writer) error {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	if err := json.NewEncoder(zip).Encode(r); err != nil {
		return err
	}
	if err := zip.Close(); err != nil {
		return err
	}
	return writePage(w, base64.StdEncoding.EncodeToString(packed.Bytes()), r.summaries)
}
