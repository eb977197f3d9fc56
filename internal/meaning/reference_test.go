package meaning

import (
	"encoding/json"
	"flag"
	"os"
	"slices"
	"testing"

	"github.com/kith/kith/internal/base/fixture"
	"github.com/kith/kith/internal/base/kernel"
)

var allEncoders = flag.Bool("all", false, "also check the encoders without a short name, downloading them")

// cached opens a real encoder, which only CI and -all download.
func cached(t testing.TB, name string) *Encoder {
	t.Helper()
	id, err := Named(name)
	if err != nil {
		t.Fatal(err)
	}
	e, err := id.Open()
	if err != nil && (*allEncoders || os.Getenv("CI") == "true") {
		e, err = id.Fetch(t.Context(), nil)
	}
	if err != nil {
		fixture.Missing(t, err)
	}
	return e
}

func TestAgreesWithSentenceTransformers(t *testing.T) {
	var reference struct {
		Texts    []string
		Encoders map[string]struct {
			IDs     [][]int32
			Vectors [][]byte
		}
	}
	contents, _ := os.ReadFile("testdata/reference.json")
	if err := json.Unmarshal(contents, &reference); err != nil {
		t.Fatal(err)
	}
	for name, want := range reference.Encoders {
		if id, _ := Named(name); id.SHA256 == "" && !*allEncoders {
			continue
		}
		t.Run(name, func(t *testing.T) {
			e, least := cached(t, name), float32(1)
			together := kernel.View(make([]float32, len(want.IDs)*e.Dimensions()), len(want.IDs), e.Dimensions())
			if err := e.documents(together, reference.Texts); err != nil {
				t.Fatal(err)
			}
			for i, text := range reference.Texts {
				var b batch
				if e.add(&b, e.network.config, text); !slices.Equal(b.ids, want.IDs[i]) {
					t.Errorf("%q has the ids\n%v, want\n%v", text, b.ids, want.IDs[i])
				}
				if alone, _ := e.Query(text); !slices.Equal(alone, together.Row(i)) {
					t.Errorf("%q has another vector in a batch", text)
				}
				theirs := make([]float32, e.Dimensions())
				for j, level := range want.Vectors[i] {
					theirs[j] = float32(int8(level))
				}
				kernel.ToLength(theirs, 1, theirs)
				cosine := kernel.Dot(theirs, together.Row(i))
				if least = min(least, cosine); !(cosine >= 0.99) {
					t.Errorf("%.40q has a cosine of %g with the reference", text, cosine)
				}
			}
			t.Log("least cosine", least)
		})
	}
}
