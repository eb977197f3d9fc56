package explorer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/kith/kith/formats"
	"github.com/kith/kith/search"
)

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
