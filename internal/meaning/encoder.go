// Package meaning turns text into vectors with a pretrained encoder, so that
// texts of like meaning lie close whatever their words.
//
// It runs the models of sentence-transformers on kith's own kernels.
// A text's vector depends on that text alone, not on its batch or the threads.
package meaning

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/meaning/tokens"
)

// Encoder is a loaded model. It is safe for concurrent use.
type Encoder struct {
	Identity
	tokeniser *tokens.Tokeniser
	network   *network
	batches   sync.Pool

	tokeniserBytes int // about the most memory that it takes, which is while it is read
}

// load reads the model in a folder.
func load(dir string) (*Encoder, error) {
	for _, name := range neededFiles {
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			return nil, fmt.Errorf("it has no %s", name)
		}
	}
	e := &Encoder{batches: sync.Pool{New: func() any { return &batch{} }}}
	var both errgroup.Group
	both.Go(func() (err error) { e.SHA256, err = digest(dir); return err })
	both.Go(func() error { return e.read(dir) })
	return e, both.Wait()
}

func (e *Encoder) read(dir string) error {
	c, err := readConfig(dir)
	if err != nil {
		return err
	}
	contents, err := os.ReadFile(filepath.Join(dir, tokeniserFile))
	if err == nil {
		e.tokeniser, err = tokens.Parse(contents)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", tokeniserFile, err)
	}
	e.tokeniserBytes = 10 * len(contents)
	b := &batch{}
	for _, text := range samples {
		e.add(b, c, text)
	}
	file, err := os.Open(filepath.Join(dir, weightsFile)) // stays open for as long as the encoder is in use
	if err != nil {
		return err
	}
	tensors, err := readTensors(file)
	if err == nil {
		e.network, err = loadNetwork(c, tensors, b)
	}
	if err != nil {
		file.Close()
	}
	return err
}

// digest is one checksum of all the files that decide a model's vectors.
func digest(dir string) (string, error) {
	hash := sha256.New()
	for _, name := range slices.Concat(neededFiles, optionalFiles) {
		file, err := os.Open(filepath.Join(dir, name))
		if err == nil {
			_, err = io.Copy(hash, file)
			file.Close()
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// Dimensions is the length of the vectors.
func (e *Encoder) Dimensions() int { return e.network.Width }

func (e *Encoder) add(b *batch, c *config, text string) {
	if text = strings.TrimSpace(text); c.Lowercase {
		text = strings.ToLower(text)
	}
	b.ids = e.tokeniser.Append(b.ids, text, c.Length)
	b.ends = append(b.ends, len(b.ids))
}

// Query gives the vector to search for, of length 1.
func (e *Encoder) Query(text string) ([]float32, error) {
	vector := make([]float32, e.Dimensions())
	return vector, e.encode(kernel.View(vector, 1, len(vector)), e.network.Prompts.Query, []string{text})
}

// documents sets a row of dst to each text's vector, of length 1.
func (e *Encoder) documents(dst kernel.Mat, texts []string) error {
	return e.encode(dst, cmp.Or(e.network.Prompts.Document, e.network.Prompts.Passage), texts)
}

// batchTokens are enough to pay for bringing the weights into cache.
const batchTokens = 128

func (e *Encoder) encode(dst kernel.Mat, prompt string, texts []string) error {
	b := e.batches.Get().(*batch)
	defer e.batches.Put(b)
	for lo, hi := 0, 0; lo < len(texts); lo = hi {
		for b.ids, b.ends = b.ids[:0], b.ends[:0]; hi < len(texts) && len(b.ids) < batchTokens; hi++ {
			e.add(b, e.network.config, prompt+texts[hi])
		}
		if err := e.network.run(dst.Slice(lo, hi), b); err != nil {
			return err
		}
	}
	return nil
}
