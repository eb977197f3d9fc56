package explorer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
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
			return ch, refusef(http.StatusNotFound, "there is no community %s; this list has %d", dataset.Quote(text), len(ch.communities))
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
	return refusef(http.StatusNotFound, "there is nothing at %s", dataset.Quote(r.URL.Path))
}

// handler runs an endpoint on the current model, within the time limit.
func (s *Server) handler(answer endpoint) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		a := s.enter()
		if a == nil {
			s.fail(w, refusef(http.StatusServiceUnavailable, "the server is stopping"))
			return
		}
		defer a.requests.Done()
		ctx, cancel := context.WithTimeout(r.Context(), s.options.Timeout)
		defer cancel()
		w.Header().Set("Kith-Revision", a.revision)
		body, err := answer(ctx, call{a, paramsOf(r), r})
		if err != nil {
			s.fail(w, err)
			return
		}
		s.send(w, http.StatusOK, body)
	}
}

func (s *Server) send(w http.ResponseWriter, status int, body any) {
	var err error
	w.Header().Set("Content-Type", "application/json")
	switch body := body.(type) {
	case formats.Table:
		w.Header().Set("Content-Type", "text/csv; charset=utf-8")
		w.Header().Set("Content-Disposition", `attachment; filename="members.csv"`)
		err = formats.WriteCSV(w, body)
	case *json.RawMessage:
		_, err = w.Write(*body)
	default:
		encoded, fault := json.Marshal(body)
		if fault != nil {
			s.fail(w, fault)
			return
		}
		w.WriteHeader(status)
		_, err = w.Write(append(encoded, '\n'))
	}
	if err != nil {
		panic(http.ErrAbortHandler) // so that half an answer does not pass for a whole one
	}
}

// fail is the one place that words an error and picks its status.
func (s *Server) fail(w http.ResponseWriter, err error) {
	var problem struct {
		Error       string   `json:"error"`
		Suggestions []string `json:"suggestions,omitempty"`
	}
	problem.Error = err.Error()
	status := http.StatusServiceUnavailable
	if refused, ok := errors.AsType[*refusal](err); ok {
		status = refused.status
	} else if fault, ok := errors.AsType[*search.InputError](err); ok {
		status, problem.Suggestions = http.StatusBadRequest, fault.Suggestions
	} else if errors.Is(err, context.DeadlineExceeded) {
		problem.Error = fmt.Sprintf("no answer within %v; try again, narrow the query, or serve with a longer --timeout", s.options.Timeout)
	} else if !errors.Is(err, context.Canceled) {
		status = http.StatusInternalServerError
		s.options.Note("A request failed: %v", err)
	}
	if status == http.StatusMethodNotAllowed {
		w.Header().Set("Allow", "GET, HEAD")
	}
	s.send(w, status, problem)
}
