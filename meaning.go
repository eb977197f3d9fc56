package kith

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/meaning"
	"github.com/kith/kith/internal/memory"
	"github.com/kith/kith/internal/modelfile"
	"github.com/kith/kith/matrix"
	"github.com/kith/kith/progress"
	"github.com/kith/kith/search"
)

// TextEncoder is the pretrained model that read a fit's text.
type TextEncoder struct {
	meaning.Identity
	Dimensions int `json:"dimensions"`
	// WithIDs says that it read each node's id with its text, since the ids describe the nodes.
	WithIDs bool `json:"with_ids,omitempty"`
}

// ErrNoEncoder says that a model's text encoder is not on this machine. See [Model.FetchEncoder].
var ErrNoEncoder = meaning.ErrAbsent

// textMeaning is the vectors of a model's text, and the encoder that made them.
// A nil one stands for a model without them.
type textMeaning struct {
	TextEncoder
	table   *meaning.Table
	seconds float64 // that making it took

	mu      sync.Mutex
	encoder *meaning.Encoder // once it has been needed
}

// open never uses the network.
func (t *textMeaning) open() (_ *meaning.Encoder, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.encoder != nil {
		return t.encoder, nil
	}
	encoder, err := t.Open()
	switch {
	case errors.Is(err, ErrNoEncoder) && t.Revision != "":
		return nil, fmt.Errorf("%w; --meaning downloads it, and --encoder names a folder that has it", err)
	case errors.Is(err, ErrNoEncoder):
		return nil, fmt.Errorf("%w; --encoder names where it is", err)
	case err != nil:
		return nil, err
	}
	return encoder, t.use(encoder)
}

func (t *textMeaning) use(encoder *meaning.Encoder) error {
	if encoder.SHA256 != t.SHA256 || encoder.Dimensions() != t.Dimensions {
		return fmt.Errorf("the model was fitted with the encoder %s, and %s is another", t.Name, encoder.Name)
	}
	t.encoder = encoder
	return nil
}

// FetchEncoder downloads the text encoder that m was fitted with, unless it is on
// this machine. A name, as in [FitOptions], says where else the same encoder is.
// Without it m searches by words alone, and cannot predict.
func (m *Model) FetchEncoder(ctx context.Context, name string, report progress.Func) (err error) {
	t := m.meaning
	if t == nil {
		return errors.New("the model has no vectors of its text; fit it with --meaning")
	}
	id := t.Identity
	if name != "" {
		if id, err = meaning.Named(name); err != nil {
			return err
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.encoder != nil && name == "" {
		return nil
	}
	encoder, err := id.Fetch(ctx, report)
	if err != nil {
		return err
	}
	return t.use(encoder)
}

func (t *textMeaning) forSearch() *search.Meaning {
	if t == nil {
		return nil
	}
	m := &search.Meaning{Nodes: &t.table.Nodes, Open: func() (search.Encoder, error) {
		encoder, err := t.open()
		if err != nil {
			return nil, err
		}
		return encoder, nil
	}}
	if t.table.Records.Bytes != nil {
		m.Records = &t.table.Records
	}
	return m
}

// vectors has a row for each node.
func (t *textMeaning) vectors() matrix.Rows {
	if t == nil {
		return nil
	}
	return &t.table.Nodes
}

func (t *textMeaning) dimensions() int {
	if t == nil {
		return 0
	}
	return t.Dimensions
}

func (t *textMeaning) describe(s *Summary) {
	if t != nil {
		s.Encoder, s.Encoded, s.EncodeSeconds = new(t.TextEncoder), t.table.Encoded, t.seconds
	}
}

func (m *Model) bindMeaning(b *modelfile.Binder) {
	encoder := m.contents.Summary.Encoder
	if encoder == nil || !b.Present("meaning.nodes", m.meaning != nil) {
		return
	}
	if b.Reading() {
		m.meaning = &textMeaning{TextEncoder: *encoder, table: &meaning.Table{}}
	}
	m.meaning.table.Bind(b, encoder.Dimensions)
}

// fetchEncoder comes first in a fit, so that a wrong name wastes no time.
func (f *fitting) fetchEncoder(ctx context.Context) error {
	o := f.options
	if !o.Meaning && o.Encoder == "" {
		return nil
	}
	id, err := meaning.Named(o.Encoder)
	if err != nil {
		return err
	}
	if _, err := meaning.TextsOf(f.contents.Data, false); err != nil {
		return err
	}
	encoder, err := id.Fetch(ctx, o.Progress)
	if err != nil {
		return err
	}
	f.meaning = &textMeaning{TextEncoder: TextEncoder{Identity: encoder.Identity, Dimensions: encoder.Dimensions()}, encoder: encoder}
	f.encoding.Checkpoints = blocksIn(o.Checkpoints)
	return nil
}

func blocksIn(dir string) meaning.Checkpoints {
	if dir == "" {
		return nil
	}
	return blockFolder(dir)
}

// inheritEncoder readies a prediction to encode the text that old does not have.
func (j *job) inheritEncoder(old *Model, checkpoints string) error {
	if old.meaning == nil {
		return nil
	}
	encoder, err := old.meaning.open()
	if err != nil {
		return err
	}
	j.meaning = &textMeaning{TextEncoder: old.meaning.TextEncoder, encoder: encoder}
	j.encoding = meaning.Options{Earlier: old.meaning.table, EarlierData: old.contents.Data, Checkpoints: blocksIn(checkpoints)}
	return nil
}

// planMeaning adds the memory that readMeaning takes.
func (j *job) planMeaning(p *memory.Plan) {
	if j.meaning != nil {
		texts, _ := meaning.TextsOf(j.contents.Data, false) // readMeaning reports the fault
		j.meaning.encoder.Plan(texts, j.contents.Data.Nodes(), j.Threads, p)
	}
}

// readMeaning encodes the text.
func (j *job) readMeaning(ctx context.Context) (err error) {
	if j.meaning == nil {
		return nil
	}
	if j.fitting { // a prediction reads as its fit did
		j.meaning.WithIDs = j.keywords.Terms.Len() > 0 && search.IDsDescribe(j.contents.Data, j.keywords)
	}
	o := j.encoding
	o.WithIDs = j.meaning.WithIDs
	o.Space, o.Threads, o.Progress = scratch.NewSpace(j.TempDir, j.Memory), j.Threads, j.Progress
	j.resources = append(j.resources, o.Space)
	start := time.Now()
	j.meaning.table, err = j.meaning.encoder.Encode(ctx, j.contents.Data, o)
	j.meaning.seconds = time.Since(start).Seconds()
	return err
}
