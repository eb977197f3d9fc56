package kith_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/base/fixture"
	"github.com/kith/kith/internal/meaning"
)

// The data uses each subject's first three words, so only meaning knows the fourth.
var subjects = []string{"image picture raster photo", "sound audio music song", "letter inbox post mail", "star planet comet sky"}

func readCSV(t *testing.T, links, nodes string, o formats.Options) *dataset.Dataset {
	t.Helper()
	dir := t.TempDir()
	for name, contents := range map[string]string{"links.csv": links, "nodes.csv": nodes} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(contents), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if nodes != "" {
		o.Nodes = filepath.Join(dir, "nodes.csv")
	}
	d, err := formats.Read(t.Context(), filepath.Join(dir, "links.csv"), o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { d.Close() })
	return d
}

// shelf has node v on subject v%4, with one of its words. Links join only nodes with the same word.
func shelf(t *testing.T, nodes int) *dataset.Dataset {
	links, table := "source,target\n", "id,about,year\n"
	for v := range nodes {
		links += fmt.Sprintf("%d,%d\n", v, (v+12)%nodes)
		table += fmt.Sprintf("%d,the %s of item%d,%d\n", v, strings.Fields(subjects[v%4])[v/4%3], v, 2000+v/12%2)
	}
	return readCSV(t, links, table, formats.Options{})
}

func withMeaning(t *testing.T) kith.FitOptions {
	o := quick
	o.Encoder = fixture.Encoder(t, subjects...)
	return o
}

// candidates gives every candidate of a search, by node.
func candidates(t *testing.T, m *kith.Model, query string, o kith.SearchOptions) (*kith.SearchResult, map[int]bool) {
	t.Helper()
	o.Fields, o.Top, o.ListOutliers = true, 100, true
	r, err := m.Search(t.Context(), query, o)
	if err != nil {
		t.Fatal(err)
	}
	byMeaning, members := map[int]bool{}, slices.Clone(r.OutlierMembers)
	for _, c := range r.Communities {
		members = append(members, c.Members...)
	}
	for _, member := range members {
		var v int
		_, _ = fmt.Sscan(member.ID, &v)
		byMeaning[v] = member.ByMeaning
	}
	return r, byMeaning
}

func TestSearchByMeaning(t *testing.T) {
	path, _ := saved(t, fit(t, shelf(t, 240), withMeaning(t)))
	m, err := kith.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	none := func(int) bool { return false }
	for query, want := range map[string]func(v int) bool{
		"photo":                     func(v int) bool { return v%4 == 0 },
		"a photo of mine":           func(v int) bool { return v%4 == 0 },
		"photo OR sky":              func(v int) bool { return v%4 == 0 || v%4 == 3 },
		"photo NOT raster":          func(v int) bool { return v%4 == 0 && v/4%3 != 2 },
		"song year:2001":            func(v int) bool { return v%4 == 1 && v/12%2 == 1 },
		"(song OR mail) -year:2001": func(v int) bool { return (v%4 == 1 || v%4 == 2) && v/12%2 == 0 },
		`photo "raster"`:            func(v int) bool { return v%4 == 0 && v/4%3 == 2 },
		`"photo"`:                   none,
		"photo*":                    none,
		"about:photo":               none,
	} {
		r, found := candidates(t, m, query, kith.SearchOptions{})
		for v := range 240 {
			if byMeaning, ok := found[v]; ok != want(v) || ok != byMeaning {
				t.Errorf("%s: node %d found %v, by meaning %v", query, v, ok, byMeaning)
				break
			}
		}
		if r.ByMeaning != len(found) {
			t.Errorf("%s: counts %d by meaning, and has %d", query, r.ByMeaning, len(found))
		}
	}

	r, found := candidates(t, m, "image", kith.SearchOptions{})
	if byMeaning, ok := found[0]; !ok || byMeaning || !found[4] || r.Matches != 20 {
		t.Errorf("image: %d matches, and by meaning %v", r.Matches, found)
	}
	for _, o := range []kith.SearchOptions{{WordsOnly: true}, {MatchesOnly: true}} {
		if r, found := candidates(t, m, "photo", o); len(found) > 0 || r.Meaning {
			t.Errorf("%+v found %v", o, found)
		}
	}
	if r, _ := candidates(t, fit(t, shelf(t, 240), quick), "photo", kith.SearchOptions{}); !strings.Contains(fmt.Sprint(r.Notes), "--meaning") {
		t.Errorf("a model without meaning notes only %q", r.Notes)
	}
}

func TestMeaningHoldsWithinAPaper(t *testing.T) {
	papers := "Authors,Title,Year\n"
	for p := range 80 { // author i writes on subject 0 in 2000+i%2, and on another in the other year
		author, subject := p/2%20, p%2*(1+p/2%3)
		papers += fmt.Sprintf("Writer%c; Helper%c,On the %s of part%d,%d\n", 'a'+author, 'a'+author, strings.Fields(subjects[subject])[p%3], p, 2000+(author+p)%2)
	}
	m := fit(t, readCSV(t, papers, "", formats.Options{Members: "Authors"}), withMeaning(t))
	r, err := m.Search(t.Context(), "photo year:2000", kith.SearchOptions{})
	if err != nil || r.Candidates != 20 {
		t.Fatalf("got %+v, %v; want the 20 people with such a paper", r, err)
	}
	for _, leader := range r.Leaders {
		if (leader.ID[len(leader.ID)-1]-'a')%2 != 0 || !strings.Contains(subjects[0], strings.Fields(leader.Evidence + " . . none")[2]) {
			t.Errorf("%s leads, for %q", leader.ID, leader.Evidence)
		}
	}
}

func TestMeaningCarriesSeedsToOtherWords(t *testing.T) {
	d := shelf(t, 240)
	labels := make([]int32, d.Nodes())
	for v := range labels {
		_, _ = fmt.Sscan(d.IDs.At(v), &labels[v])
		labels[v] %= 4
	}
	d.Labels = cover.FromLabels(labels, []string{"a", "b", "c", "d"})
	d.Train = d.Labels.Filter(func(v int32) bool { // the seeds have only each subject's first word
		return slices.ContainsFunc(subjects, func(s string) bool { return strings.Contains(d.Column("about").Cells.At(int(v)), strings.Fields(s)[0]) })
	})
	o := withMeaning(t)
	o.Settings = kith.Settings{}
	if s := fit(t, d, o).Summary(); s.Accuracy < 0.95 {
		t.Errorf("accuracy is %g, from %+v", s.Accuracy, s.Sources)
	}
}

func TestAnAbsentEncoderLeavesTheWords(t *testing.T) {
	o := withMeaning(t)
	_, contents := saved(t, fit(t, shelf(t, 120), o))
	moved := filepath.Join(t.TempDir(), "moved")
	m, err := kith.Load(contents)
	if err := errors.Join(err, os.Rename(o.Encoder, moved)); err != nil {
		t.Fatal(err)
	}
	if r, _ := candidates(t, m, "image", kith.SearchOptions{}); r.Meaning || r.Matches != 10 || !strings.Contains(fmt.Sprint(r.Notes), "words alone") {
		t.Errorf("got %d matches, and the notes %q", r.Matches, r.Notes)
	}
	if _, err := m.Predict(t.Context(), shelf(t, 132), kith.Resources{}); !errors.Is(err, kith.ErrNoEncoder) {
		t.Errorf("Predict gave %v", err)
	}
	if err := m.FetchEncoder(t.Context(), fixture.Encoder(t, "other words"), nil); err == nil {
		t.Error("another encoder was taken")
	}
	if err := m.FetchEncoder(t.Context(), moved, nil); err != nil {
		t.Fatal(err)
	}
	if _, found := candidates(t, m, "photo", kith.SearchOptions{}); len(found) != 30 {
		t.Errorf("found %d of 30", len(found))
	}
}

func TestPredictEncodesOnlyNewText(t *testing.T) {
	grown, err := fit(t, shelf(t, 120), withMeaning(t)).Predict(t.Context(), shelf(t, 132), kith.Resources{})
	if err != nil {
		t.Fatal(err)
	}
	defer grown.Close()
	if _, found := candidates(t, grown, "photo", kith.SearchOptions{}); grown.Summary().Encoded != 12 || len(found) != 33 {
		t.Errorf("encoded %d texts of 12, and found %d nodes of 33", grown.Summary().Encoded, len(found))
	}
}

func TestEncodingResumesAndGivesTheSameBytes(t *testing.T) {
	d, o := shelf(t, 1200), withMeaning(t)
	_, want := saved(t, fit(t, d, o))

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o.Checkpoints, o.Threads = t.TempDir(), 3
	o.Progress = func(stage string, done, _ int) {
		if stage == meaning.Stage && done > 1000 {
			cancel()
		}
	}
	_, err := kith.Fit(ctx, d, o)
	blocks, _ := filepath.Glob(filepath.Join(o.Checkpoints, "*"))
	if !errors.Is(err, context.Canceled) || len(blocks) != 2 {
		t.Fatalf("got %v and %d blocks", err, len(blocks))
	}
	before, _ := os.Stat(blocks[0])
	if err := os.Truncate(blocks[1], 100); err != nil {
		t.Fatal(err)
	}
	o.Progress, o.Memory = nil, 200<<20
	if _, got := saved(t, fit(t, d, o)); !bytes.Equal(got, want) {
		t.Error("the resumed fit gives another model")
	}
	if after, _ := os.Stat(blocks[0]); !os.SameFile(before, after) {
		t.Error("a finished block was encoded again")
	}
}

func TestMeaningNeedsText(t *testing.T) {
	if _, err := kith.Fit(t.Context(), readCSV(t, "source,target\n1,2\n", "", formats.Options{}), withMeaning(t)); !errors.Is(err, meaning.ErrNoText) {
		t.Errorf("got %v", err)
	}
}

func TestIDsAreReadIfTheyDescribe(t *testing.T) {
	// Every third node says its subject only in its id.
	packages := func(nodes int) *dataset.Dataset {
		links, table := "source,target\n", "id,about\n"
		id := func(v int) string { return fmt.Sprintf("%d-%s", v, strings.Fields(subjects[v%4])[v/4%3]) }
		for v := range nodes {
			about := "the " + id(v) + " thing"
			if v%3 == 0 {
				about = fmt.Sprint("the thing of item", v)
			} else {
				links += fmt.Sprintf("%s,%s\n", id(v), id((v+12)%nodes))
			}
			table += id(v) + "," + about + "\n"
		}
		return readCSV(t, links, table, formats.Options{})
	}
	m := fit(t, packages(120), withMeaning(t))
	_, found := candidates(t, m, "photo", kith.SearchOptions{})
	for v := range 120 {
		if _, ok := found[v]; ok != (v%4 == 0) {
			t.Errorf("node %d found: %v", v, ok)
		}
	}
	grown, err := m.Predict(t.Context(), packages(132), kith.Resources{})
	if err != nil {
		t.Fatal(err)
	}
	defer grown.Close()
	if s := grown.Summary(); !s.Encoder.WithIDs || s.Encoded != 12 || fit(t, shelf(t, 120), withMeaning(t)).Summary().Encoder.WithIDs {
		t.Errorf("%d texts were encoded by %+v, or plain numbers were read", s.Encoded, s.Encoder)
	}
}
