package modelfile

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/kith/kith/matrix"
)

var vectors = &matrix.Dense{Rows: 2, Cols: 3, Data: []float32{1, 2, 3, 4, 5, 6}}

func sample(t testing.TB) []byte {
	var out bytes.Buffer
	err := Write(&out, map[string]int{"nodes": 2}, []Tensor{
		Slice("text", []byte("abc")), Slice("none", []int64{}), Matrix("vectors", vectors),
		Slice("offsets", []int64{0, 1 << 40}), Slice("empty", []byte{}),
	})
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func open(contents []byte) (*File, error) {
	f, err := Parse(contents)
	if err != nil {
		return nil, err
	}
	return f, f.Verify(bytes.NewReader(contents))
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	f, err := open(sample(t))
	if err != nil {
		t.Fatal(err)
	}
	var description struct{ Nodes int }
	text, textErr := Get[byte](f, "text")
	offsets, offsetsErr := Get[int64](f, "offsets")
	m, matrixErr := f.Matrix("vectors")
	if err := errors.Join(f.Describe(&description), textErr, offsetsErr, matrixErr); err != nil {
		t.Fatal(err)
	}
	if description.Nodes != 2 || string(text) != "abc" || !slices.Equal(offsets, []int64{0, 1 << 40}) || !reflect.DeepEqual(m, vectors) {
		t.Errorf("got %v %q %v %v", description, text, offsets, m)
	}
	if _, err := Get[float32](f, "offsets"); err == nil {
		t.Error("a tensor was read as another type")
	}
}

func TestEveryTruncationAndChangedBitIsRefused(t *testing.T) {
	whole := sample(t)
	for i := range whole {
		if _, err := open(whole[:i]); err == nil {
			t.Fatalf("accepted the first %d of %d bytes", i, len(whole))
		}
		for bit := range 8 {
			changed := slices.Clone(whole)
			changed[i] ^= 1 << bit
			if _, err := open(changed); err == nil {
				t.Fatalf("accepted bit %d of byte %d changed", bit, i)
			}
		}
	}
}

func TestANewerVersionIsNamedAsSuch(t *testing.T) {
	newer := bytes.Replace(sample(t), []byte(`"version":"2"`), []byte(`"version":"3"`), 1)
	if _, err := open(newer); !errors.Is(err, ErrTooNew) {
		t.Errorf("got %v", err)
	}
}
