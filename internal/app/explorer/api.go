package explorer

import (
	"context"
	"math"
	"net/http"
	"strconv"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/search"
)

// call is one request to the API.
type call struct {
	*atlas
	*params
	request *http.Request
}

// An endpoint gives a value to send as JSON, or a formats.Table to send as CSV.
type endpoint func(context.Context, call) (any, error)

// In a pattern, {list} is "communities" for the map, or "search".
var endpoints = map[string]endpoint{
	"/api/info":                       getInfo,
	"/api/complete":                   getCompletions,
	"/api/node":                       getNode,
	"/api/search/why":                 getReason,
	"/api/{list}/outline":             getOutline,
	"/api/{list}":                     getCards,
	"/api/{list}/network":             getOverview,
	"/api/{list}/members.csv":         getTable,
	"/api/{list}/{which}":             getMembers,
	"/api/{list}/{which}/network":     getNetwork,
	"/api/{list}/{which}/members.csv": getTable,
}

func getInfo(_ context.Context, c call) (any, error) { return c.info(), c.done() }

func getCompletions(ctx context.Context, c call) (any, error) {
	prefix, name, limit := c.text("prefix"), c.text("name"), c.whole("limit", 6, 1, 100)
	if err := c.done(); err != nil {
		return nil, err
	}
	all, err := c.chartSoFar(ctx)
	if err != nil {
		return nil, err
	}
	words := []search.Completion{}
	if prefix != "" || name == "" {
		words = orEmpty(c.Engine.Complete(prefix, limit))
	}
	return map[string]any{"words": words, "nodes": c.findNodes(name, limit, all)}, nil
}

func getNode(ctx context.Context, c call) (any, error) {
	id, p := c.text("id"), c.page(rowsPerPage)
	if err := c.done(); err != nil {
		return nil, err
	}
	v, err := c.find(id)
	if err != nil {
		return nil, err
	}
	all, err := c.chartSoFar(ctx)
	if err != nil {
		return nil, err
	}
	return c.node(v, all, p, func(*dataset.Column) bool { return true }), nil
}

func getReason(ctx context.Context, c call) (any, error) {
	id, q := c.text("id"), c.question()
	if err := c.done(); err != nil {
		return nil, err
	}
	v, err := c.find(id)
	if err != nil {
		return nil, err
	}
	l, _, err := c.list(ctx, q)
	if err != nil {
		return nil, err
	}
	reasons, err := c.reasons(ctx, l, []int32{v})
	if err != nil {
		return nil, err
	}
	return reasons[0], nil
}

func (c call) find(id string) (int32, error) {
	v, ok := c.ids().Find(id)
	if !ok {
		return 0, refusef(http.StatusNotFound, "no node has the id %q", id)
	}
	return v, nil
}

// choice is what a call's path and parameters pick out.
type choice struct {
	*listing
	all    *chart
	picked []*entry // the one that the path names, else those of the level
	key    pictureKey
}

// choose must come after any other parameters are read.
func (c call) choose(ctx context.Context) (ch choice, err error) {
	switch c.request.PathValue("list") {
	case "search":
		ch.key.question = c.question()
	case "communities":
	default:
		return ch, noSuchPath(c.request)
	}
	ch.key.level = c.whole("level", 1, 1, math.MaxInt32)
	if err := c.done(); err != nil {
		return ch, err
	}
	if ch.listing, ch.all, err = c.list(ctx, ch.key.question); err != nil {
		return ch, err
	}
	if ch.key.level > ch.Levels {
		return ch, refusef(http.StatusNotFound, "there is no level %d; this list has %d", ch.key.level, ch.Levels)
	}
	ch.picked, ch.key.charted = ch.level(ch.key.level), ch.all != nil
	if text := c.request.PathValue("which"); text != "" {
		e := ch.pick(text)
		if e == nil {
			return ch, refusef(http.StatusNotFound, "there is no community %s; this list has %d", english.Quote(text), len(ch.picked))
		}
		ch.picked, ch.key.community = []*entry{e}, e.ID
	}
	return ch, nil
}

// pick finds a community by "id:" and its id, or by its place among those picked.
func (ch choice) pick(text string) *entry {
	if id, isID := strings.CutPrefix(text, idPrefix); isID {
		for _, e := range ch.outline() {
			if e.ID == id {
				return e
			}
		}
	} else if rank, err := strconv.Atoi(text); err == nil && 1 <= rank && rank <= len(ch.picked) {
		return ch.picked[rank-1]
	}
	return nil
}

const idPrefix = "id:"

func getCards(ctx context.Context, c call) (any, error) {
	p := c.page(cardsPerPage)
	ch, err := c.choose(ctx)
	if err != nil {
		return nil, err
	}
	return ch.cards(ch.picked, p), nil
}

func getOutline(ctx context.Context, c call) (any, error) {
	ch, err := c.choose(ctx)
	if err != nil {
		return nil, err
	}
	return ch.allCards(), nil
}

func getMembers(ctx context.Context, c call) (any, error) {
	p := c.page(rowsPerPage)
	ch, err := c.choose(ctx)
	if err != nil {
		return nil, err
	}
	return c.members(ch.picked[0], ch.all, p), nil
}

func getTable(ctx context.Context, c call) (any, error) {
	ch, err := c.choose(ctx)
	if err != nil {
		return nil, err
	}
	return c.table(ch.listing, ch.picked, ch.all), nil
}

func getOverview(ctx context.Context, c call) (any, error) {
	offset := c.offset()
	ch, err := c.choose(ctx)
	if err != nil {
		return nil, err
	}
	ch.key.offset = offset
	return c.picture(ctx, ch.key, func() (*network, error) { return c.drawOverview(ctx, ch.listing, ch.picked, offset, ch.all) })
}

func getNetwork(ctx context.Context, c call) (any, error) {
	ch, err := c.choose(ctx)
	if err != nil {
		return nil, err
	}
	return c.picture(ctx, ch.key, func() (*network, error) { return c.drawCommunity(ctx, ch.listing, ch.picked[0], ch.all, mostDrawn) })
}

func noSuchPath(r *http.Request) error {
	return refusef(http.StatusNotFound, "there is nothing at %s", english.Quote(r.URL.Path))
}
