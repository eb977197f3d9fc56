package memory

import (
	"testing"

	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/matrix"
)

func TestOfCountsEachArrayOnce(t *testing.T) {
	shared := matrix.NewDense(100, 10)
	type holder struct {
		rows  matrix.Rows
		again *matrix.Dense
		lists [][]int64
		file  matrix.Rows
	}
	h := &holder{shared, shared, [][]int64{make([]int64, 5, 50), nil}, scratch.NewMatrix("", 1<<20, 10)}
	if got, want := Of(h, shared.Data, nil)(1<<30), int64(4000+2*24+400); got != want {
		t.Errorf("got %d bytes, want %d", got, want)
	}
}

func TestAMappedListTakesOnlyItsWindow(t *testing.T) {
	const limit, bytes = 1 << 20, 32 << 20
	space := scratch.NewSpace(t.TempDir(), limit)
	defer space.Close()
	list := scratch.NewList[byte](space, 1)
	list.Append(make([]byte, bytes)...)
	values, err := list.Slice()
	if got := Of(values)(limit); err != nil || got > bytes/4 {
		t.Errorf("got %d bytes, %v", got, err)
	}
}

func TestAStepStandsOnWhatIsKeptBeforeIt(t *testing.T) {
	const mebibyte = 1 << 20
	var p Plan
	p.Keep(Bytes(100 * mebibyte))
	p.Step(Bytes(600 * mebibyte))
	p.Keep(Bytes(300 * mebibyte))
	p.Step(Bytes(200 * mebibyte))
	if least := p.Least(0); !p.Fits(800*mebibyte) || p.Fits(799*mebibyte) || !p.Fits(least) || least > 820*mebibyte {
		t.Errorf("the least is %d MiB", least/mebibyte)
	}
	if spare := p.Budget(800*mebibyte, "").Spare(); spare != 300*mebibyte {
		t.Errorf("%d MiB are spare", spare/mebibyte)
	}
}
