package meaning

import (
	"fmt"
	"math"

	"github.com/kith/kith/internal/base/kernel"
)

// samples show each layer what its inputs are like; see [kernel.NewLinear].
var samples = []string{"", "Networks of people, papers and programs fall into groups, which a search can find (2024).", "short title"}

// loadNetwork reads the weights a layer at a time, and rounds them to suit a
// batch of samples that it passes through as it goes.
func loadNetwork(c *config, f *tensorFile, b *batch) (*network, error) {
	n := &network{config: c, words: f.find("embeddings.word_embeddings.weight", c.Words, c.Width)}
	places := f.matrix(nil, "embeddings.position_embeddings.weight", c.Positions, c.Width)
	segments := make([]float32, len(places)/c.Positions)
	if c.Segments > 0 {
		segments = f.matrix(nil, "embeddings.token_type_embeddings.weight", c.Segments, c.Width)
	}
	if n.norm = f.norm("embeddings.LayerNorm", c); c.Kind == "mpnet" {
		n.nearness = f.nearness(c)
	}
	if f.err != nil {
		return nil, f.err
	}
	n.places = kernel.View(places, c.Positions, c.Width)
	for i := range c.Positions {
		kernel.AddScaled(n.places.Row(i), 1, segments)
	}
	if err := n.embed(b); err != nil {
		return nil, err
	}

	var weights []float32 // reused
	read := func(in, out int, names ...string) (w kernel.Mat, bias []float32) {
		weights = weights[:0]
		for _, name := range names {
			weights, bias = f.matrix(weights, name+".weight", out, in), f.matrix(bias, name+".bias", 1, out)
		}
		return kernel.View(weights, len(names)*out, in), bias
	}
	for i := range c.Layers {
		prefix := fmt.Sprintf("encoder.layer.%d.", i)
		l := layer{norms: [2]kernel.LayerNorm{f.norm(prefix+c.norm, c), f.norm(prefix+"output.LayerNorm", c)}}
		at := prefix + c.attention
		parts := [steps]struct {
			in, out int
			names   []string
		}{
			project: {c.Width, c.Width, []string{at + c.parts[0], at + c.parts[1], at + c.parts[2]}},
			merge:   {c.Width, c.Width, []string{prefix + c.output}},
			widen:   {c.Width, c.Inner, []string{prefix + "intermediate.dense"}},
			narrow:  {c.Inner, c.Width, []string{prefix + "output.dense"}},
		}
		for _, part := range parts {
			for _, name := range part.names {
				f.find(name+".weight", part.out, part.in)
			}
		}
		if f.err != nil {
			return nil, f.err
		}
		n.pass(&l, b, len(b.ids), func(s step, dst, x kernel.Mat) {
			if w, bias := read(parts[s].in, parts[s].out, parts[s].names...); f.err == nil {
				if s == project { // the queries take the scale of the attention's scores
					scale := float32(1 / math.Sqrt(float64(c.Width/c.Heads)))
					kernel.Scale(w.Data[:c.Width*c.Width], scale, w.Data)
					kernel.Scale(bias[:c.Width], scale, bias)
				}
				l.linears[s] = newDense(c, w, bias, x)
				l.linears[s].apply(dst, x, &b.levels)
			}
		})
		n.layers = append(n.layers, l)
	}
	return n, f.err
}

func (f *tensorFile) norm(name string, c *config) kernel.LayerNorm {
	scale, shift := name+".weight", name+".bias"
	if _, old := f.tensors[name+".gamma"]; old {
		scale, shift = name+".gamma", name+".beta"
	}
	return kernel.LayerNorm{Scale: f.matrix(nil, scale, 1, c.Width), Shift: f.matrix(nil, shift, 1, c.Width), Epsilon: c.Epsilon}
}

// nearness reads MPNet's biases for attention (Song et al., 2020), whose buckets
// are T5's: one for each distance up to 8, and then wider ones up to 128.
func (f *tensorFile) nearness(c *config) kernel.Mat {
	const buckets, exact, farthest = 32, 8, 128
	table := f.matrix(nil, "encoder.relative_attention_bias.weight", buckets, c.Heads)
	if f.err != nil {
		return kernel.Mat{}
	}
	m := kernel.View(make([]float32, c.Heads*2*c.Length), c.Heads, 2*c.Length)
	for ahead := -c.Length; ahead < c.Length; ahead++ {
		bucket := max(ahead, -ahead)
		if bucket > exact {
			bucket = min(buckets/2-1, exact+int(math.Log2(float64(bucket)/exact)/math.Log2(farthest/exact)*exact))
		}
		if ahead > 0 {
			bucket += buckets / 2
		}
		for head := range c.Heads {
			m.Row(head)[c.Length+ahead] = table[bucket*c.Heads+head]
		}
	}
	return m
}
