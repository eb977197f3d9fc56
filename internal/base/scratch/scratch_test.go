package scratch_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/matrix"
)

func tightSpace(t *testing.T) *scratch.Space {
	space := scratch.NewSpace(t.TempDir(), 1)
	t.Cleanup(func() {
		if err := space.Close(); err != nil {
			t.Error(err)
		}
	})
	return space
}

// randomSparse has empty rows and columns, and a column that is in most rows.
func randomSparse(t *testing.T, space *scratch.Space) *matrix.Sparse {
	const rows, cols = 9000, 300
	rng := rand.New(rand.NewPCG(1, 1))
	w := scratch.NewSparseWriter(space, rows, cols, 0)
	for range rows {
		var indices []int32
		var values []float32
		for col := int32(7); col < cols-9 && rng.IntN(12) > 0; col += 1 + rng.Int32N(30) {
			indices, values = append(indices, col), append(values, rng.Float32())
		}
		w.Append(indices, values)
	}
	m, err := w.Matrix()
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestMatricesOnDiskAgreeWithThoseInMemory(t *testing.T) {
	space := tightSpace(t)
	small, large := randomSparse(t, nil), randomSparse(t, space)
	rows := []int32{8999, 0, 5, 5}
	for v := range int32(4000) {
		rows = append(rows, v*7%9000)
	}
	transposed, transposeErr := scratch.Transpose(large)
	picked, pickErr := scratch.Pick(large, rows)
	if transposeErr != nil || pickErr != nil {
		t.Fatal(transposeErr, pickErr)
	}
	for name, pair := range map[string][2]*matrix.Sparse{
		"written": {large, small}, "transposed": {transposed, small.Transpose()}, "picked": {picked, small.Pick(rows)},
	} {
		if !reflect.DeepEqual(pair[0], pair[1]) || scratch.SpaceOf(pair[0].Values) != space || scratch.SpaceOf(pair[1].Values) != nil {
			t.Errorf("the %s matrix differs, or is in the wrong place", name)
		}
	}
}

func TestPagesAreGivenBack(t *testing.T) {
	fileKiB := func() (kib int) {
		status, err := os.ReadFile("/proc/self/status")
		if err != nil {
			t.Skip("only Linux is asked for pages back")
		}
		for line := range strings.Lines(string(status)) {
			if words := strings.Fields(line); words[0] == "RssFile:" || words[0] == "RssShmem:" {
				n, _ := strconv.Atoi(words[1])
				kib += n
			}
		}
		return kib
	}
	const rows, width = 8 << 10, 1 << 10 // 64 MiB
	w := scratch.NewSparseWriter(tightSpace(t), rows, width, 0)
	for range rows {
		w.Append(make([]int32, width), slices.Repeat([]float32{1}, width))
	}
	m, err := w.Matrix()
	if err != nil {
		t.Fatal(err)
	}
	before, sum := fileKiB(), float32(0)
	for row := range scratch.Rows(m) {
		cols, values := m.Row(row)
		sum += values[cols[0]]
	}
	if grown := fileKiB() - before; sum != rows || grown > 16<<10 {
		t.Errorf("the sum is %v, and %d KiB stayed resident", sum, grown)
	}
}

func TestAFolderThatCannotBeWrittenIsReported(t *testing.T) {
	space := scratch.NewSpace(filepath.Join(t.TempDir(), "absent"), 1)
	defer space.Close()
	values := scratch.NewList[int32](space, 1)
	values.Append(make([]int32, 5000)...)
	if _, err := values.Slice(); err == nil || !strings.Contains(err.Error(), "absent") {
		t.Errorf("got %v", err)
	}
}
