package explorer

import (
	"context"
	"net/http"
	"strconv"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/english"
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
	"/api/info":                      getInfo,
	"/api/complete":                  getCompletions,
	"/api/node":                      getNode,
	"/api/{list}":                    getCards,
	"/api/{list}/network":            getOverview,
	"/api/{list}/members.csv":        getTable,
	"/api/{list}/{rank}":             getMembers,
	"/api/{list}/{rank}/network":     getNetwork,
	"/api/{list}/{rank}/members.csv": getTable,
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
	return map[string]any{"words": orEmpty(c.Engine.Complete(prefix, limit)), "nodes": c.findNodes(name, limit, all)}, nil
}

func getNode(ctx context.Context, c call) (any, error) {
	id, p := c.text("id"), c.page(rowsPerPage)
	if err := c.done(); err != nil {
		return nil, err
	}
	v, ok := c.ids().Find(id)
	if !ok {
		return nil, refusef(http.StatusNotFound, "no node has the id %q", id)
	}
	all, err := c.chartSoFar(ctx)
	if err != nil {
		return nil, err
	}
	return c.node(v, all, p, func(*dataset.Column) bool { return true }), nil
}

// choice is what a call's path and parameters pick out.
type choice struct {
	*listing
	all    *chart
	picked []community // the one of the path's rank, else all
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
	if err := c.done(); err != nil {
		return ch, err
	}
	if ch.listing, ch.all, err = c.list(ctx, ch.key.question); err != nil {
		return ch, err
	}
	ch.picked, ch.key.charted = ch.communities, ch.all != nil
	if text := c.request.PathValue("rank"); text != "" {
		rank, err := strconv.Atoi(text)
		if err != nil || rank < 1 || rank > len(ch.communities) {
			return ch, refusef(http.StatusNotFound, "there is no community %s; this list has %d", english.Quote(text), len(ch.communities))
		}
		ch.picked, ch.key.rank = ch.communities[rank-1:rank], rank
	}
	return ch, nil
}

func getCards(ctx context.Context, c call) (any, error) {
	p := c.page(cardsPerPage)
	ch, err := c.choose(ctx)
	if err != nil {
		return nil, err
	}
	return ch.cards(p), nil
}

func getMembers(ctx context.Context, c call) (any, error) {
	p := c.page(rowsPerPage)
	ch, err := c.choose(ctx)
	if err != nil {
		return nil, err
	}
	return c.members(&ch.picked[0], ch.all, p), nil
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
	return c.picture(ctx, ch.key, func() (*network, error) {
		return c.drawOverview(ctx, ch.listing, pageOf(ch.communities, page{offset, cardsPerPage}), ch.all)
	})
}

func getNetwork(ctx context.Context, c call) (any, error) {
	ch, err := c.choose(ctx)
	if err != nil {
		return nil, err
	}
	return c.picture(ctx, ch.key, func() (*network, error) { return c.drawCommunity(ctx, &ch.picked[0], ch.all, mostDrawn) })
}

func noSuchPath(r *http.Request) error {
	return refusef(http.StatusNotFound, "there is nothing at %s", english.Quote(r.URL.Path))
}
