package cli

import (
	"os"
	"sync"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/kith/kith/progress"
)

// progress is the callback to hand to long work: a bar on a terminal, else nil.
func (a *app) progress() progress.Func {
	if a.pipe != nil && !a.quiet {
		return a.pipe.progress
	}
	if a.quiet || !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	return a.bars.show
}

// bars draws the current stage's bar on stderr, and leaves nothing behind.
type bars struct {
	mu        sync.Mutex
	stage     string
	container *mpb.Progress
	bar       *mpb.Bar
}

func (b *bars) show(stage string, done, total int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.bar == nil || stage != b.stage {
		b.remove()
		b.stage = stage
		b.container = mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(40))
		var style mpb.BarFillerBuilder = mpb.SpinnerStyle().PositionLeft()
		after := []decor.Decorator{decor.Elapsed(decor.ET_STYLE_GO, decor.WCSyncSpace)}
		if total > 0 {
			style, after = mpb.BarStyle(), append([]decor.Decorator{decor.Percentage()}, after...)
		}
		b.bar = b.container.New(0, style, mpb.PrependDecorators(decor.Name(stage)), mpb.AppendDecorators(after...))
	}
	b.bar.SetTotal(int64(total), false)
	b.bar.SetCurrent(int64(done))
}

func (b *bars) clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.remove()
}

func (b *bars) remove() {
	if b.bar != nil {
		b.bar.Abort(true)
		b.container.Wait()
		b.bar = nil
	}
}
