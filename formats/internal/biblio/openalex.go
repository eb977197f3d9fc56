package biblio

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kith/kith/internal/reading/text"
)

// work is what kith takes from OpenAlex's Work object, or from a page of them.
type work struct {
	Results []work `json:"results"`

	ID          string `json:"id"`
	DOI         string `json:"doi"`
	Title       string `json:"title"`
	DisplayName string `json:"display_name"`
	Type        string `json:"type"`
	Language    string `json:"language"`

	Year     json.Number      `json:"publication_year"`
	Cited    json.Number      `json:"cited_by_count"`
	Abstract string           `json:"abstract"`
	Words    map[string][]int `json:"abstract_inverted_index"`

	Authorships []struct {
		Author       entity   `json:"author"`
		RawName      string   `json:"raw_author_name"`
		Institutions []entity `json:"institutions"`
		Countries    []string `json:"countries"`
	} `json:"authorships"`
	Keywords   []entity `json:"keywords"`
	Topics     []entity `json:"topics"`
	Concepts   []entity `json:"concepts"`
	References []string `json:"referenced_works"`

	Location struct {
		Source entity `json:"source"`
	} `json:"primary_location"`
	IDs struct {
		PMID string `json:"pmid"`
	} `json:"ids"`
	Biblio struct {
		Volume string `json:"volume"`
		Page   string `json:"first_page"`
	} `json:"biblio"`
}

type entity struct {
	ID      string `json:"id"`
	Name    string `json:"display_name"`
	Country string `json:"country_code"`
}

var openAlexKeys = dialect{
	Title: "title", Abstract: "abstract", Keywords: "keywords", IndexTerms: "topics concepts", Authors: "authorships", AuthorIDs: "authorids",
	Source: "source", Year: "publicationyear", Cited: "citedbycount", DOI: "doi", ServiceID: "id", PMID: "pmid", Volume: "volume", Page: "firstpage",
	Institutions: "institutions", Countries: "countries", References: "referencedworks",
}

// openOpenAlex streams works, or pages of them, in an array or one after another.
func openOpenAlex(s *text.Scanner, o Options) (*File, error) {
	f, sheet, err := newSheet(s.Name, "OpenAlex", &openAlexKeys, o)
	if err != nil {
		return nil, err
	}
	f.rows = func(visit func([]string) error) error {
		head, _ := s.Head(1 << 10)
		decoder, inArray, works := json.NewDecoder(s), strings.HasPrefix(strings.TrimSpace(head), "["), 0
		if inArray {
			_, _ = decoder.Token() // the bracket that was just seen
		}
		var err error
		for err == nil && decoder.More() {
			var w work
			if err = decoder.Decode(&w); errors.As(err, new(*json.UnmarshalTypeError)) && (w.ID != "" || w.Results != nil) {
				err = nil // a field of an older or newer form is passed over
			}
			if w.Results == nil && err == nil {
				w.Results = []work{w}
			}
			for i := range w.Results {
				works++
				w.Results[i].fill(sheet)
				if err := visit(sheet.take()); err != nil {
					return err
				}
			}
		}
		if err == nil {
			if _, err = decoder.Token(); errors.Is(err, io.EOF) && !inArray {
				return nil
			}
		}
		switch rest, _ := s.Head(1); {
		// The scanner ends the last line, even within a string.
		case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || err != nil && rest == "" && strings.Contains(err.Error(), `'\n'`):
			return fmt.Errorf("%s: the file ends too soon, after %d whole works; %w", s.Name, works, errCutShort)
		case err != nil && !errors.Is(err, s.Err()):
			return fmt.Errorf("%s: in work %d: %w", s.Name, works+1, err)
		}
		return err
	}
	return f, nil
}

func (w *work) fill(s *sheet) {
	add := func(tag string, values ...string) {
		for _, value := range values {
			s.add(tag, "\n", strings.Join(strings.Fields(value), " "))
		}
	}
	addNames := func(tag string, entities []entity) {
		for _, e := range entities {
			add(tag, e.Name)
		}
	}
	for tag, value := range map[string]string{
		"id": w.ID, "doi": w.DOI, "title": cmp.Or(w.Title, w.DisplayName), "abstract": cmp.Or(w.Abstract, w.abstract()), "type": w.Type,
		"language": w.Language, "publicationyear": w.Year.String(), "citedbycount": w.Cited.String(), "source": w.Location.Source.Name,
		"pmid": w.IDs.PMID, "volume": w.Biblio.Volume, "firstpage": w.Biblio.Page,
	} {
		add(tag, value)
	}
	for _, a := range w.Authorships {
		add("authorships", cmp.Or(strings.TrimSpace(a.Author.Name), strings.TrimSpace(a.RawName), a.Author.ID, "anonymous"))
		add("authorids", cmp.Or(a.Author.ID, "null"))
		addNames("institutions", a.Institutions)
		add("countries", a.Countries...)
		for _, institution := range a.Institutions {
			add("countries", institution.Country)
		}
	}
	addNames("keywords", w.Keywords)
	addNames("topics", w.Topics)
	addNames("concepts", w.Concepts)
	for _, reference := range w.References {
		s.add("referencedworks", "\n", reference)
	}
}

// abstract puts the words of the inverted index back in their order.
func (w *work) abstract() string {
	type placed struct {
		at   int
		word string
	}
	var all []placed
	for word, places := range w.Words {
		const longestWord = 100 // one that is listed at many places must not make a vast text
		for _, at := range places {
			all = append(all, placed{at, strings.ToValidUTF8(word[:min(len(word), longestWord)], "")})
		}
	}
	slices.SortFunc(all, func(a, b placed) int { return cmp.Or(cmp.Compare(a.at, b.at), strings.Compare(a.word, b.word)) })
	words := make([]string, len(all))
	for i, p := range all {
		words[i] = p.word
	}
	return strings.Join(words, " ")
}
