package formats

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/palette"
)

// xmlWriter keeps its first error, as a bufio.Writer does.
type xmlWriter struct {
	*bufio.Writer
	err error
}

// print writes markup and text in turn, escaping the text.
func (w *xmlWriter) print(parts ...string) {
	for i, part := range parts {
		if i%2 == 0 {
			_, w.err = w.WriteString(part)
		} else {
			w.err = xml.EscapeText(w, []byte(part))
		}
	}
}

// each writes elements until there is an error.
func (w *xmlWriter) each(elements iter.Seq[element], write func(element)) {
	for e := range elements {
		if write(e); w.err != nil {
			return
		}
	}
}

var xmlTypes = [...]string{textKind: "string", intKind: "long", floatKind: "double", boolKind: "boolean"}

func writeGraphML(out io.Writer, t Table) error {
	n, err := newNetwork(t, "size", "x", "y", "z") // Gephi would draw by them
	if err != nil {
		return err
	}
	w := &xmlWriter{Writer: bufio.NewWriterSize(out, 1<<16)}
	w.print(xml.Header + `<graphml xmlns="http://graphml.graphdrawing.org/xmlns">` + "\n")
	// Gephi takes colours from r, g and b; Cytoscape can map color.
	looks := []Field{TextField("color"), IntField("r"), IntField("g"), IntField("b")}
	nodeFields := slices.Concat([]Field{TextField("label")}, n.nodeFields, looks)
	linkFields := slices.Concat([]Field{FloatField("weight")}, n.linkFields, looks[:1])
	keys := func(domain string, fields []Field) (ids []string) {
		for i, f := range fields {
			id, kind := fmt.Sprint(domain[:1], i), xmlTypes[f.kind]
			if domain == "node" && (i == 0 || i >= len(fields)-3) || i == 0 { // Gephi knows these by their ids
				id, kind = f.Name, strings.Replace(kind, "long", "int", 1)
			}
			w.print(`<key id="`, id, `" for="`, domain, `" attr.name="`, f.Name, `" attr.type="`, kind, "\"/>\n")
			ids = append(ids, id)
		}
		return ids
	}
	nodeKeys, linkKeys := keys("node", nodeFields), keys("edge", linkFields)
	data := func(keys []string, values ...Value) {
		for i, v := range values {
			if s := v.String(); s != "" {
				w.print(`<data key="`, keys[i], `">`, s, `</data>`)
			}
		}
	}
	w.print(`<graph edgedefault="`, n.way, "\">\n")
	w.each(n.nodes, func(e element) {
		c := palette.Colour(n.colour(e))
		w.print(`<node id="`, e.id, `">`)
		data(nodeKeys, Text(e.label))
		data(nodeKeys[1:], e.values...)
		data(nodeKeys[1+len(e.values):], Text(palette.Hex(n.colour(e))), Int(int(c.R)), Int(int(c.G)), Int(int(c.B)))
		w.print("</node>\n")
	})
	w.each(n.links, func(e element) {
		w.print(`<edge source="`, e.source, `" target="`, e.target, `">`)
		data(linkKeys, Float(e.weight))
		if data(linkKeys[1:], e.values...); e.community != "" {
			data(linkKeys[1+len(e.values):], Text(palette.Hex(n.colour(e))))
		}
		w.print("</edge>\n")
	})
	w.print("</graph>\n</graphml>\n")
	return w.Flush()
}

// writeGEXF writes version 1.2, the newest that NetworkX reads.
func writeGEXF(out io.Writer, t Table) error {
	n, err := newNetwork(t)
	if err != nil {
		return err
	}
	w := &xmlWriter{Writer: bufio.NewWriterSize(out, 1<<16)}
	w.print(xml.Header + `<gexf xmlns="http://www.gexf.net/1.2draft" xmlns:viz="http://www.gexf.net/1.2draft/viz" version="1.2">` + "\n")
	w.print(`<graph mode="static" defaultedgetype="`, n.way, "\">\n")
	declare := func(class string, fields []Field) {
		if len(fields) == 0 {
			return
		}
		w.print(`<attributes class="`, class, "\">\n")
		for i, f := range fields {
			w.print(`<attribute id="`, fmt.Sprint(i), `" title="`, f.Name, `" type="`, xmlTypes[f.kind], "\"/>\n")
		}
		w.print("</attributes>\n")
	}
	declare("node", n.nodeFields)
	declare("edge", n.linkFields)
	body := func(e element, coloured bool) {
		if len(e.values) > 0 {
			w.print("<attvalues>")
			for i, v := range e.values {
				if s := v.String(); s != "" {
					w.print(`<attvalue for="`, fmt.Sprint(i), `" value="`, s, `"/>`)
				}
			}
			w.print("</attvalues>")
		}
		if c := palette.Colour(n.colour(e)); coloured {
			w.print(fmt.Sprintf(`<viz:color r="%d" g="%d" b="%d"/>`, c.R, c.G, c.B))
		}
	}
	w.print("<nodes>\n")
	w.each(n.nodes, func(e element) {
		w.print(`<node id="`, e.id, `" label="`, e.label, `">`)
		body(e, true)
		w.print("</node>\n")
	})
	w.print("</nodes>\n<edges>\n")
	links := 0
	w.each(n.links, func(e element) {
		w.print(`<edge id="`, fmt.Sprint(links), `" source="`, e.source, `" target="`, e.target, `" weight="`, Float(e.weight).String(), `">`)
		body(e, e.community != "")
		w.print("</edge>\n")
		links++
	})
	w.print("</edges>\n</graph>\n</gexf>\n")
	return w.Flush()
}
