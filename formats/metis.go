package formats

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/text"
)

// metisHeader is the first line of a METIS graph: "nodes links [format [weights]]".
type metisHeader struct {
	nodes, links int
	skip         int // numbers before each node's neighbours: its size and weights
	stride       int // 2 if each neighbour is followed by a weight
}

func parseMETISHeader(words []string) (*metisHeader, error) {
	words = append(words[:len(words):len(words)], make([]string, 3)...)
	h := &metisHeader{stride: 1}
	var errs [3]error
	h.nodes, errs[0] = parseCount(words[0])
	h.links, errs[1] = parseCount(words[1])
	var weights int
	weights, errs[2] = parseCount(cmp.Or(words[3], "1"))
	if cmp.Or(errs[:]...) != nil || len(words[2]) > 3 || strings.Trim(words[2], "01") != "" || weights > text.MaxCells {
		return nil, errors.New("a METIS graph starts with its numbers of nodes and links; for a list of links, use --format txt")
	}
	flags := strings.Repeat("0", 3-len(words[2])) + words[2]
	if flags[0] == '1' {
		h.skip++
	}
	if flags[1] == '1' {
		h.skip += max(weights, 1)
	}
	if flags[2] == '1' {
		h.stride++
	}
	return h, checkClaim(h.nodes, dataset.MaxNodes, "nodes")
}

// readMETIS reads a line of neighbours for each of the nodes 1 to n.
func (r *reader) readMETIS(s *text.Scanner) error {
	var h *metisHeader
	m := &sparseEntries{}
	listed := 0
	err := eachLine(s, "%", func(words []string) (err error) {
		switch {
		case len(words) == 0 && (h == nil || m.rows == h.nodes):
			return nil
		case h == nil:
			h, err = parseMETISHeader(words)
			return err
		case m.rows == h.nodes:
			return fmt.Errorf("there are more lines than the header's %d nodes; for a list of links, use --format txt", h.nodes)
		case len(words) > 0 && (len(words) < h.skip || (len(words)-h.skip)%h.stride != 0):
			return errors.New("the line lacks a weight that the header's format asks for")
		}
		for i := h.skip; i < len(words); i += h.stride {
			u, err := parseNode(words[i], 1, h.nodes)
			weight := 1.0
			if err == nil && h.stride == 2 {
				if weight, err = strconv.ParseFloat(words[i+1], 64); err != nil {
					err = fmt.Errorf("weight %s is not a number", dataset.Quote(words[i+1]))
				}
			}
			if err != nil {
				return err
			}
			m.entries = append(m.entries, entry{int32(m.rows), u, float32(weight)})
			listed++
		}
		m.rows++
		return nil
	})
	switch {
	case err != nil:
		return err
	case h == nil:
		return fmt.Errorf("%s is empty", s.Name)
	case m.rows < h.nodes && listed != 2*h.links: // editors drop the blank lines of last nodes without links
		return s.Errorf("the file ends after %d of %d nodes; it may have been cut short", m.rows, h.nodes)
	case listed != 2*h.links:
		r.notef("%s: the header gives %d links, but the lines list %d ends.", s.Name, h.links, listed)
	}
	m.rows, m.cols = h.nodes, h.nodes
	return r.addAdjacency(s.Name, m, countFrom(1))
}
