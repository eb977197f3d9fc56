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
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/search"
)

// What keeps a report small enough to send.
const (
	mostReported       = 5 * cardsPerPage // communities of one level
	drawnPerLevel      = 10_000           // members, over all of one level's communities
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
	Searches []map[string]string `json:"searches"` // the parameters of each
	Answers  []answer            `json:"answers"`

	summaries     []summary
	nodes         map[int32]bool
	ReportSummary `json:"-"`
}

type answer struct {
	Path   string            `json:"path"`
	Params map[string]string `json:"params"`
	Body   any               `json:"body"`
}

// recorded is a listing with its address in the API.
type recorded struct {
	*listing
	path   string
	params map[string]string
}

// with is the listing's parameters and some more, given as names and values in turn.
func (l recorded) with(more ...string) map[string]string {
	params := maps.Clone(l.params)
	for pair := range slices.Chunk(more, 2) {
		params[pair[0]] = pair[1]
	}
	return params
}

// WriteReport writes the explorer as one HTML file, which needs no server. It
// leaves out the columns that kith set aside, which often identify people.
func WriteReport(ctx context.Context, w io.Writer, subject *Subject, o ReportOptions) (ReportSummary, error) {
	r := &recording{Searches: []map[string]string{}, nodes: map[int32]bool{}}
	err := withAtlas(subject, Options{Seed: o.Search.Seed, Threads: o.Search.Threads}, func(a *atlas) error {
		all, err := a.waitForChart(ctx)
		if err != nil {
			return err
		}
		about := a.info()
		about.Weights = []string{}
		r.Answers = append(r.Answers, answer{"info", map[string]string{}, about})
		searches, err := r.search(ctx, a, o)
		if err != nil {
			return err
		}
		for _, l := range append(searches, recorded{&all.listing, "communities", map[string]string{}}) {
			if err := r.recordList(ctx, a, l, all); err != nil {
				return err
			}
		}
		if err := r.recordNodes(ctx, a, searches, all); err != nil {
			return err
		}
		return r.write(w)
	})
	return r.ReportSummary, err
}

// search answers each query once.
func (r *recording) search(ctx context.Context, a *atlas, o ReportOptions) (searches []recorded, err error) {
	for i, query := range o.Queries {
		if slices.Index(o.Queries, query) < i {
			continue
		}
		l := recorded{path: "search", params: map[string]string{"q": query}}
		if o.Search.Around != "" {
			l.params["around"] = o.Search.Around
		}
		if l.listing, err = a.answer(ctx, question{isSearch: true, query: query, options: o.Search}); err != nil {
			return nil, err
		}
		l.Search.Seconds = 0 // the same input gives the same file
		if len(l.top) == 0 {
			r.Notes = append(r.Notes, fmt.Sprintf("%q finds no community. %s", l.title(), strings.Join(l.Notes, " ")))
		}
		for _, leader := range l.Search.Leaders {
			r.nodes[leader.node] = true
		}
		searches, r.Searches = append(searches, l), append(r.Searches, l.params)
	}
	return searches, nil
}

// title is the heading that the page gives a listing.
func (l recorded) title() string {
	query, around := l.params["q"], l.params["around"]
	switch {
	case l.Search == nil:
		return "All communities"
	case around == "":
		return cmp.Or(query, "Leading communities")
	case query == "":
		return "Around " + around
	}
	return query + ", around " + around
}

// recordList records a listing's outline, and the pictures of each level.
func (r *recording) recordList(ctx context.Context, a *atlas, l recorded, all *chart) error {
	r.summaries = append(r.summaries, summary{l.title(), cardsOf(list.First(l.top, cardsPerPage))})
	r.Communities += len(l.top)
	for level := 1; level <= l.Levels; level++ {
		entries, shrink := l.level(level), 0
		if a.Data.Nodes() > drawnPerLevel { // debian's six levels would take 13 MB
			shrink = min(max(level-2, 0), 4)
		}
		most := mostReported >> shrink
		for offset := 0; offset < min(len(entries), most); offset += cardsPerPage {
			overview, err := a.drawOverview(ctx, l.listing, entries, offset, all)
			if err != nil {
				return err
			}
			r.recordNetwork(l.path, l.with("level", strconv.Itoa(level), "offset", strconv.Itoa(offset)), overview)
		}
		entries = slices.DeleteFunc(entries, func(e *entry) bool { return e.Level < level })
		if len(entries) > most {
			l.Notes = append(l.Notes, english.Sprintf("This report draws the leading %d of the %d communities at level %d.", most, len(entries), level))
			r.Notes = append(r.Notes, l.Notes[len(l.Notes)-1])
			slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(b.Influence, a.Influence) })
		}
		if err := r.recordEntries(ctx, a, l, list.First(entries, most), all, shrink); err != nil {
			return err
		}
	}
	r.Answers = append(r.Answers, answer{l.path + "/outline", l.params, l.allCards()})
	return nil
}

// recordEntries records the members and picture of some communities of one level.
// Its limits are halved shrink times.
func (r *recording) recordEntries(ctx context.Context, a *atlas, l recorded, entries []*entry, all *chart, shrink int) error {
	drawn := min(mostDrawn, (drawnPerLevel>>shrink)/max(len(entries), 1))
	networks := make([]*network, len(entries))
	err := parallel.Try(ctx, a.options.Threads, len(entries), 1, func(_, i, _ int) (err error) {
		networks[i], err = a.drawCommunity(ctx, l.listing, entries[i], all, drawn)
		return err
	})
	if err != nil {
		return err
	}
	rows := 0
	for i, e := range entries {
		at := l.path + "/" + idPrefix + url.PathEscape(e.ID)
		r.Answers = append(r.Answers, answer{at, l.params, a.members(e, all, page{0, min(drawn, rowsPerPage)})})
		r.recordNetwork(at, l.params, networks[i])
		if rows += e.Size; rows > mostRowsReported>>shrink {
			continue
		}
		var csv strings.Builder
		if err := formats.WriteCSV(&csv, a.table(l.listing, entries[i:i+1], all)); err != nil {
			return err
		}
		r.Answers = append(r.Answers, answer{at + "/members.csv", l.params, csv.String()})
	}
	return nil
}

// recordNodes describes every node that is drawn, and its part in each search that has it.
func (r *recording) recordNodes(ctx context.Context, a *atlas, searches []recorded, all *chart) error {
	// What kith set aside itself, such as addresses, is not sent to others unasked.
	// A person's papers are listed, and their joined text would be most of the file.
	published := func(c *dataset.Column) bool {
		isJoined := func(own dataset.Column) bool { return own.Name == c.Name && own.Role == dataset.Text }
		return !c.IsSetAside() && (a.Data.Papers == nil || !slices.ContainsFunc(a.Data.Papers.Columns, isJoined))
	}
	nodes := slices.Sorted(maps.Keys(r.nodes))
	for _, v := range nodes {
		detail := a.node(v, all, page{0, neighboursReported}, published)
		r.Answers = append(r.Answers, answer{"node", map[string]string{"id": detail.ID}, detail})
	}
	r.Nodes = len(nodes)
	for _, l := range searches {
		reasons, err := a.reasons(ctx, l.listing, nodes)
		if err != nil {
			return err
		}
		for i, why := range reasons {
			if why.Community != "" || why.Influence > 0 {
				r.Answers = append(r.Answers, answer{"search/why", l.with("id", a.Data.IDs.At(int(nodes[i]))), why})
			}
		}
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
