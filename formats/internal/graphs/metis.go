package graphs

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/links"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/text"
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
	h.nodes, errs[0] = reading.ParseCount(words[0])
	h.links, errs[1] = reading.ParseCount(words[1])
	var weights int
	weights, errs[2] = reading.ParseCount(cmp.Or(words[3], "1"))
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
	return h, links.CheckClaim(h.nodes, dataset.MaxNodes, "nodes")
}

// metisParser links nodes by number as it goes, and names them once the file has
// proved its header.
type metisParser struct {
	*links.Weigher
	*metisHeader
	row       int32
	ends      int
	imbalance uint64
}

// ReadMETIS reads a line of neighbours for each of the nodes 1 to n.
func ReadMETIS(r *reading.Reader, s *text.Scanner) error {
	p := &metisParser{Weigher: links.NewWeigher(r, s.Name)}
	r.Builder.SetMutual(true)
	switch err := reading.EachWords(s, "%", p.readLine); {
	case err != nil:
		return err
	case p.metisHeader == nil:
		return fmt.Errorf("%s is empty", s.Name)
	case int(p.row) < p.nodes && p.ends != 2*p.links: // editors drop the blank lines of last nodes without links
		return s.Errorf("the file ends after %d of %d nodes; it may have been cut short", p.row, p.nodes)
	case p.imbalance != 0:
		return fmt.Errorf("%s: a METIS graph lists each link under both its ends, with one weight, and this does not; for a list of links, use --format txt", s.Name)
	case p.ends != 2*p.links:
		r.Notef("%s: the header gives %d links, but the lines list %d ends.", s.Name, p.links, p.ends)
	}
	if err := links.CheckClaim(p.nodes, p.ends+int(p.row), "nodes"); err != nil {
		return text.Plain(s.Name, err)
	}
	if p.Finish(); p.skip > 0 {
		r.Notef("%s: not read: the nodes' sizes and weights.", s.Name)
	}
	return links.AddNumbered(r, s.Name, p.nodes, links.CountFrom(1))
}

func (p *metisParser) readLine(words []string) (err error) {
	switch {
	case len(words) == 0 && (p.metisHeader == nil || int(p.row) == p.nodes):
		return nil
	case p.metisHeader == nil:
		p.metisHeader, err = parseMETISHeader(words)
		return err
	case int(p.row) == p.nodes:
		return fmt.Errorf("there are more lines than the header's %d nodes; for a list of links, use --format txt", p.nodes)
	case len(words) > 0 && (len(words) < p.skip || (len(words)-p.skip)%p.stride != 0):
		return errors.New("the line lacks a weight that the header's format asks for")
	}
	for i := p.skip; i < len(words); i += p.stride {
		u, err := reading.ParseNode(words[i], 1, p.nodes)
		weight, keep := float32(0), true
		if err == nil && p.stride == 2 {
			weight, keep, err = p.Parse(words[i+1])
		}
		if err != nil {
			return err
		}
		p.ends++
		p.imbalance += links.Imbalance(p.row, u, weight)
		if keep && p.row <= u {
			p.Builder.Connect(p.row, u, weight)
		} else if !keep && p.row > u {
			p.Dropped-- // it was counted at its other end
		}
	}
	p.row++
	return nil
}
