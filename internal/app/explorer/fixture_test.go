package explorer

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/kith/kith"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
)

// Ids and names that would do harm as anything but text.
const (
	markup  = `<img src=x onerror=pwn()>`
	closer  = `</script><!--"'&`
	formula = `=1+1`
	secret  = "@example.org" // in an ignored column
)

var topics = []string{"radio", "chess", "music"}

// newSubject plants a community of the given size for each topic. Node 0 is
// named markup, leads the first and is also in the second.
func newSubject(t testing.TB, size int) *Subject {
	t.Helper()
	var b dataset.Builder
	var memberships []cover.Membership
	rng := rand.New(rand.NewPCG(1, 2))
	odd := map[int]string{0: markup, 1: closer, 2: formula, 3: "__proto__"}
	for i := range size * len(topics) {
		id, topic := fmt.Sprint("n", i), i/size
		if name, ok := odd[i]; ok {
			id = name
		}
		v, about := b.AddNode(id), "plain tool"
		if i%4 != 3 {
			about = topics[topic] + " " + []string{"player", "server", "editor"}[i%3]
		}
		b.SetAttribute(v, "about", about)
		b.SetAttribute(v, "mail", fmt.Sprint(i, secret))
		memberships = append(memberships, cover.Membership{Node: v, Community: int32(topic), Strength: 1})
	}
	b.SetRole("about", dataset.Text)
	b.SetRole("mail", dataset.Ignored)
	for v := range int32(size * len(topics)) {
		leader := v / int32(size) * int32(size)
		b.Connect(v, leader, 0)
		for range 4 {
			b.Connect(v, leader+rng.Int32N(int32(size)), 0)
		}
	}
	b.Connect(0, int32(size), 0)
	b.Connect(int32(size), int32(2*size), 0)
	memberships[0].Strength = 0.75
	memberships = append(memberships, cover.Membership{Node: 0, Community: 1, Strength: 0.25})

	subject := subjectOf(t, &b)
	subject.Communities = cover.New(size*len(topics), []string{"hams", "players", closer}, memberships)
	return subject
}

func subjectOf(t testing.TB, b *dataset.Builder) *Subject {
	t.Helper()
	data, err := b.Build(1)
	check(t, err)
	model, err := kith.Index(t.Context(), data, 1)
	check(t, err)
	return &Subject{Title: "planted", Model: model}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// site is a server on loopback.
type site struct {
	*Server
	url string
}

func newSite(t testing.TB, subject *Subject, options Options) site {
	t.Helper()
	server, err := NewServer(subject, options)
	check(t, err)
	listening := httptest.NewServer(server)
	t.Cleanup(func() {
		listening.Close()
		server.Close()
	})
	return site{server, listening.URL}
}

func fetch(url string) (status int, body []byte, err error) {
	response, err := http.Get(url)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	return response.StatusCode, body, err
}

func (s site) text(t testing.TB, path string) []byte {
	t.Helper()
	status, body, err := fetch(s.url + path)
	if err != nil || status != http.StatusOK {
		t.Fatalf("%s: %d %s %v", path, status, body, err)
	}
	return body
}

func get[T any](t testing.TB, s site, path string) (answer T) {
	t.Helper()
	check(t, json.Unmarshal(s.text(t, path), &answer))
	return answer
}
