package markup

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/kith/kith/internal/reading/text"
)

// outline lists a document's tags, with their attribute k, and its text.
func outline(document string) (string, error) {
	var out strings.Builder
	err := Each(text.NewScanner("x", strings.NewReader(document)), func(t *Token) error {
		if t.Kind == Start || t.Kind == Empty {
			fmt.Fprintf(&out, "(%s %q", t.Name, t.Get("k"))
		}
		if t.Kind == End || t.Kind == Empty {
			fmt.Fprintf(&out, " %s)", t.Name)
		}
		if t.Kind == Text {
			out.WriteString(t.Text())
		}
		return nil
	})
	return strings.TrimSuffix(out.String(), "\n"), err
}

func standardOutline(document string) (string, error) {
	var out strings.Builder
	for decoder := xml.NewDecoder(strings.NewReader(document + "\n")); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return strings.TrimSuffix(out.String(), "\n"), nil
		} else if err != nil {
			return "", err
		}
		switch token := token.(type) {
		case xml.StartElement:
			k := ""
			for i := len(token.Attr) - 1; i >= 0; i-- {
				if token.Attr[i].Name == (xml.Name{Local: "k"}) {
					k = token.Attr[i].Value
				}
			}
			fmt.Fprintf(&out, "(%s %q", token.Name.Local, k)
		case xml.EndElement:
			fmt.Fprintf(&out, " %s)", token.Name.Local)
		case xml.CharData:
			out.Write(token)
		}
	}
}

// The two differ by design on DOCTYPEs, stray colons, a CR within a value, and
// references to the controls that HTML reads as Windows-1252.
var divergent = regexp.MustCompile(`<![^-\[]|[<\s/]:|:[^a-z]|xmlns|=[^<]*\r|&#x?0*(1[2-5]\d|[89][0-9a-fA-F]);|\x00|\n$`)

func FuzzAgreesWithEncodingXML(f *testing.F) {
	f.Add(`<?xml version="1.0"?><!-- a > b --><g:a k = 'x"&amp;>&#233;' j="1">t&lt;<b k="&#xA;"/><![CDATA[<&amp;]]></g:a >`)
	f.Add("<a>one\r\ntwo</a>")
	f.Fuzz(func(t *testing.T, document string) {
		got, err := outline(document)
		want, wantErr := standardOutline(document)
		if wantErr == nil && utf8.ValidString(document) && !divergent.MatchString(document) && (err != nil || got != want) {
			t.Errorf("%q: got %q, %v; want %q", document, got, err, want)
		}
	})
}

// Tokens straddle the buffers' ends at every offset.
func TestLongDocument(t *testing.T) {
	const piece = `<n k="é&amp;"/><!-- c --><![CDATA[x]]>y</n>`
	for shift := range len(piece) {
		document := strings.Repeat(" ", shift) + strings.Repeat(piece, 4000)
		want := strings.Repeat(" ", shift) + strings.Repeat(`(n "é&" n)xy n)`, 4000)
		if got, err := outline(document); err != nil || got != want {
			t.Fatalf("shift %d: error %v, or other tokens", shift, err)
		}
	}
}

func TestMalformed(t *testing.T) {
	for document, want := range map[string]string{"\n<a k=1>": "x:2: not well-formed", "<a k='1": "cut short", "< a>": "not well-formed", "<!-- a": "cut short"} {
		if _, err := outline(document); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %q", document, err, want)
		}
	}
}
