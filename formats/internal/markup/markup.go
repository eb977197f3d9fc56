// Package markup cuts XML into tags and text without copying it, several times
// as fast as encoding/xml. It expands no entities of a document's own.
package markup

import (
	"html"
	"io"
	"strings"

	"github.com/kith/kith/internal/reading/text"
)

// Kind is what a token is.
type Kind int

// The kinds.
const (
	Other Kind = iota // a comment, declaration or processing instruction
	Start
	End
	Empty // a start and an end, as in <a/>
	Text
)

// Token is a piece of XML. Its strings are valid until the next is read.
type Token struct {
	Kind Kind
	Name string // of a tag, without its prefix

	raw        string // of Text
	literal    bool   // whether raw is CDATA
	attributes [][2]string
}

// Text is the content of a Text token.
func (t *Token) Text() string {
	content := t.raw
	if strings.Contains(content, "\r") {
		content = strings.ReplaceAll(strings.ReplaceAll(content, "\r\n", "\n"), "\r", "\n")
	}
	if t.literal {
		return content
	}
	return Unescape(content)
}

// Get is a tag's attribute, or "".
func (t *Token) Get(name string) string {
	for _, a := range t.attributes {
		if a[0] == name {
			return Unescape(a[1])
		}
	}
	return ""
}

// GetPrefixed is Get for an attribute that has a namespace, under any prefix.
func (t *Token) GetPrefixed(name string) string {
	for _, a := range t.attributes {
		if _, local, _ := strings.Cut(a[0], ":"); local == name {
			return Unescape(a[1])
		}
	}
	return ""
}

// Unescape decodes the entities that end in a semicolon. HTML's own rules would
// also turn the start of "R&regulation" into a symbol.
func Unescape(s string) string {
	if !strings.Contains(s, "&") {
		return s
	}
	parts := strings.Split(s, "&")
	for i, part := range parts[1:] {
		name, _, closed := strings.Cut(part, ";")
		if parts[i+1] = "&" + part; closed && !strings.Contains(name, " ") {
			parts[i+1] = html.UnescapeString(parts[i+1])
		}
	}
	return strings.Join(parts, "")
}

// Each visits the tokens of a text. It adds the place to visit's error.
func Each(s *text.Scanner, visit func(*Token) error) error {
	var t Token
	for size := 1; ; {
		head, all := s.Head(size)
		used, n := 0, t.parse(head, all)
		for ; n > 0; n = t.parse(head[used:], all) {
			used += n
			if err := visit(&t); err != nil {
				s.Skip(used)
				return s.Errorf("%w", err)
			}
		}
		switch s.Skip(used); {
		case n < 0:
			return s.Errorf("not well-formed XML: want a tag such as %s", `<name key="value">`)
		case all && used == len(head):
			return nil
		case all:
			return text.Plain(s.Name, io.ErrUnexpectedEOF)
		case s.Err() != nil:
			return s.Err()
		case len(head)-used > text.MaxLine:
			return s.Errorf("a tag or a text is longer than %d MiB, which is the limit", text.MaxLine>>20)
		}
		size = min(2*(len(head)-used), text.MaxLine) + 1
	}
}

// parse gives the length of the token that head starts with: 0 if head does not
// hold all of it, -1 if it is malformed.
func (t *Token) parse(head string, all bool) int {
	through := func(from int, end string) int {
		if at := strings.Index(head[from:], end); at >= 0 {
			return from + at + len(end)
		}
		return 0
	}
	switch t.Kind = Other; {
	case head == "" || head == "<":
		return 0
	case head[0] != '<':
		n := strings.IndexByte(head, '<')
		if n < 0 && all {
			n = len(head)
		}
		t.Kind, t.raw, t.literal = Text, head[:max(n, 0)], false
		return len(t.raw)
	case head[1] == '?':
		return through(2, "?>")
	case head[1] != '!':
		return t.parseTag(head)
	case strings.HasPrefix(head, "<!--"):
		return through(len("<!--"), "-->")
	case strings.HasPrefix(head, "<![CDATA["):
		n := through(len("<![CDATA["), "]]>")
		if n > 0 {
			t.Kind, t.raw, t.literal = Text, head[len("<![CDATA["):n-len("]]>")], true
		}
		return n
	}
	// A DOCTYPE's inner declarations then come as tokens of their own.
	if at := strings.IndexAny(head[2:], "<>"); at >= 0 {
		return 2 + at
	}
	return 0
}

var endsName = [256]bool{' ': true, '\t': true, '\r': true, '\n': true, '/': true, '>': true, '<': true, '=': true, '"': true, '\'': true}

func (t *Token) parseTag(head string) int {
	i := 1
	name := func() string {
		start := i
		for i < len(head) && !endsName[head[i]] {
			i++
		}
		return head[start:i]
	}
	// next passes spaces and gives the byte after them, or 0 at the end of head.
	next := func() byte {
		for ; i < len(head); i++ {
			if head[i] > ' ' {
				return head[i]
			}
		}
		return 0
	}
	malformed := func() int { return -min(len(head)-i, 1) }

	if t.Kind, t.attributes = Start, t.attributes[:0]; head[1] == '/' {
		t.Kind, i = End, 2
	}
	if t.Name = name(); t.Name == "" {
		return malformed()
	}
	t.Name = t.Name[strings.IndexByte(t.Name, ':')+1:]
	for {
		if next() == '/' && t.Kind == Start {
			t.Kind, i = Empty, i+1
		}
		if next() == '>' {
			return i + 1
		}
		key := name()
		if key == "" || t.Kind != Start || next() != '=' {
			return malformed()
		}
		i++
		quote := next()
		if quote != '"' && quote != '\'' {
			return malformed()
		}
		length := strings.IndexByte(head[i+1:], quote)
		if length < 0 {
			return 0
		}
		t.attributes = append(t.attributes, [2]string{key, head[i+1 : i+1+length]})
		i += length + 2
	}
}
