package explorer

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"sync"

	"github.com/kith/kith"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/search"
)

// Subject is what the explorer shows.
type Subject struct {
	Title string
	Model *kith.Model
	// Communities, if set, are mapped in place of the model's tree. If it has
	// none either, one is found.
	Communities *cover.Cover
	Seeds       *cover.Cover      // the known members among Communities; may be nil
	Names       map[string]string // by id, for the map's communities; may be nil
	// Release, if set, is called once a server has no more use for Model.
	Release func()
}

// atlas answers questions about one subject.
type atlas struct {
	*kith.Contents
	subject  *Subject
	options  Options
	revision string
	ids      func() *dataset.Index
	calendar func() calendar
	papersOf func() (offsets []int64, rows []int32) // of each node

	charted  chan struct{} // closed once chart or chartErr is set
	chart    *chart
	chartErr error

	searchers gate // several for each thread, so that a few slow searches do not hold up the quick ones
	painters  gate
	searches  cache[question, listing]
	pictures  cache[pictureKey, json.RawMessage]
	requests  sync.WaitGroup
}

// question is a search. The zero value, which is none, asks for the map.
type question struct {
	isSearch bool
	query    string
	from, to int // years; 0 for no bound
	options  search.Options
}

type pictureKey struct {
	question
	community     string // an id or, without one, a page of a level
	level, offset int
	charted       bool
}

// withAtlas keeps subject's model open while use runs.
func withAtlas(subject *Subject, options Options, use func(*atlas) error) error {
	return subject.Model.View(func(contents *kith.Contents) error {
		const cachedMembers, mostSearches, mostPictures = 20_000_000, 512, 512
		threads := parallel.Workers(options.Threads)
		a := &atlas{
			Contents: contents, subject: subject, options: options, revision: rand.Text(),
			ids:       sync.OnceValue(func() *dataset.Index { return dataset.NewIndex(contents.Data.IDs) }),
			charted:   make(chan struct{}),
			searchers: make(gate, min(4*threads, threads+12)),
			painters:  make(gate, threads),
			searches:  newCache[question, listing](min(mostSearches, 4+cachedMembers/(contents.Data.Nodes()+1))),
			pictures:  newCache[pictureKey, json.RawMessage](mostPictures),
		}
		a.calendar = sync.OnceValue(a.newCalendar)
		a.papersOf = sync.OnceValues(func() ([]int64, []int32) { return a.Data.Papers.ByNode(a.Data.Nodes()) })
		ctx, cancel := context.WithCancel(context.Background())
		go func() {
			defer close(a.charted)
			a.chart, a.chartErr = a.newChart(ctx)
		}()
		defer func() {
			cancel()
			<-a.charted
		}()
		return use(a)
	})
}

func (a *atlas) waitForChart(ctx context.Context) (*chart, error) {
	select {
	case <-a.charted:
		return a.chart, a.chartErr
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// chartSoFar is the map, or nil while its communities are still being found,
// which on a large graph must not hold up a search.
func (a *atlas) chartSoFar(ctx context.Context) (*chart, error) {
	select {
	case <-a.charted:
	default:
		if a.subject.Communities == nil && a.Tree == nil {
			return nil, nil
		}
	}
	return a.waitForChart(ctx)
}

// list gives the communities that answer a question, and the map so far.
func (a *atlas) list(ctx context.Context, q question) (*listing, *chart, error) {
	if !q.isSearch {
		all, err := a.waitForChart(ctx)
		if err != nil {
			return nil, nil, err
		}
		return &all.listing, all, nil
	}
	found, err := a.searches.get(ctx, q, func() (*listing, error) {
		return through(ctx, a.searchers, func() (*listing, error) { return a.answer(ctx, q) })
	})
	if err != nil {
		return nil, nil, err
	}
	all, err := a.chartSoFar(ctx)
	return found, all, err
}

// picture is the JSON of the network that draw gives, which depends on key alone.
func (a *atlas) picture(ctx context.Context, key pictureKey, draw func() (*network, error)) (*json.RawMessage, error) {
	return a.pictures.get(ctx, key, func() (*json.RawMessage, error) {
		n, err := through(ctx, a.painters, draw)
		if err != nil {
			return nil, err
		}
		encoded, err := json.Marshal(n)
		return (*json.RawMessage)(&encoded), err
	})
}
