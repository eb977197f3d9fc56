package main

import (
	"bufio"
	"errors"
	"io"
	"net/textproto"
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/lexicon"
)

var sections = []string{
	"database", "editors", "electronics", "games", "graphics", "hamradio", "mail", "math", "science", "sound", "tex", "video",
}

type application struct {
	name, section string
	keywords      []string
	needs         []string
}

// readApplications picks the packages of the application sections from an
// index, whose stanzas have the syntax of mail headers.
func readApplications(index io.Reader) ([]application, error) {
	stanzas := textproto.NewReader(bufio.NewReader(index))
	var apps []application
	for {
		fields, err := stanzas.ReadMIMEHeader()
		if errors.Is(err, io.EOF) {
			slices.SortFunc(apps, func(a, b application) int { return strings.Compare(a.name, b.name) })
			return apps, nil
		}
		if err != nil {
			return nil, err
		}
		if slices.Contains(sections, fields.Get("Section")) {
			apps = append(apps, application{
				fields.Get("Package"), fields.Get("Section"), keywords(fields.Get("Description")), needs(fields),
			})
		}
	}
}

func keywords(description string) []string {
	var words []string
	for word := range lexicon.Tokens(strings.ToLower(description)) {
		if !lexicon.IsStopWord(word) {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func needs(fields textproto.MIMEHeader) []string {
	var names []string
	for _, field := range []string{"Depends", "Pre-Depends", "Recommends", "Suggests", "Enhances"} {
		for relation := range strings.FieldsFuncSeq(fields.Get(field), func(r rune) bool { return r == ',' || r == '|' }) {
			name, _, _ := strings.Cut(strings.Fields(relation)[0], ":")
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
