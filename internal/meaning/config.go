package meaning

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// The files of a model's folder, as sentence-transformers lays it out.
const (
	networkFile   = "config.json"
	tokeniserFile = "tokenizer.json"
	weightsFile   = "model.safetensors"
	modulesFile   = "modules.json"
	poolingFile   = "1_Pooling/config.json"
	lengthFile    = "sentence_bert_config.json"
	promptsFile   = "config_sentence_transformers.json"
)

var (
	neededFiles   = []string{networkFile, tokeniserFile, weightsFile}
	optionalFiles = []string{modulesFile, poolingFile, lengthFile, promptsFile}
)

// config is what those files say of the network and its use.
type config struct {
	Kind       string  `json:"model_type"`
	Width      int     `json:"hidden_size"`
	Inner      int     `json:"intermediate_size"`
	Layers     int     `json:"num_hidden_layers"`
	Heads      int     `json:"num_attention_heads"`
	Words      int     `json:"vocab_size"`
	Positions  int     `json:"max_position_embeddings"`
	Segments   int     `json:"type_vocab_size"`
	Padding    int     `json:"pad_token_id"`
	Epsilon    float64 `json:"layer_norm_eps"`
	Activation string  `json:"hidden_act"`
	Placing    string  `json:"position_embedding_type"`

	Pooling      string `json:"pooling_mode"`
	PoolsMean    bool   `json:"pooling_mode_mean_tokens"`
	PoolsFirst   bool   `json:"pooling_mode_cls_token"`
	Length       int    `json:"max_seq_length"` // in tokens
	Lowercase    bool   `json:"do_lower_case"`
	Prompts      struct{ Query, Document, Passage string }
	modules      []struct{ Type string }
	firstPlace   int    // the position of a text's first token
	attention    string // what the names of a layer's query, key and value start with
	parts        [3]string
	output, norm string
}

func readConfig(dir string) (*config, error) {
	c := &config{PoolsMean: true}
	for _, name := range []string{promptsFile, lengthFile, poolingFile, modulesFile, networkFile} {
		var into any = c
		if name == modulesFile {
			into = &c.modules
		}
		contents, err := os.ReadFile(filepath.Join(dir, name))
		if err == nil {
			err = json.Unmarshal(contents, into)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	c.attention, c.parts = "attention.self.", [3]string{"query", "key", "value"}
	c.output, c.norm = "attention.output.dense", "attention.output.LayerNorm"
	switch c.Kind {
	case "bert":
	case "xlm-roberta":
		c.firstPlace = c.Padding + 1
	case "mpnet":
		c.firstPlace, c.Segments = c.Padding+1, 0
		c.attention, c.parts = "attention.attn.", [3]string{"q", "k", "v"}
		c.output, c.norm = "attention.attn.o", "attention.LayerNorm"
	default:
		return nil, fmt.Errorf("it is a network of the kind %q, and kith runs bert, mpnet and xlm-roberta", c.Kind)
	}
	c.Length = min(cmp.Or(c.Length, c.Positions), c.Positions-c.firstPlace)
	if c.Pooling != "" {
		c.PoolsMean, c.PoolsFirst = c.Pooling == "mean", c.Pooling == "cls"
	}
	return c, c.check()
}

func (c *config) check() error {
	const leastLength = 4
	for _, module := range c.modules {
		if kind := module.Type[strings.LastIndex(module.Type, ".")+1:]; kind != "Transformer" && kind != "Pooling" && kind != "Normalize" {
			return fmt.Errorf("it has a module %s, which kith does not run", kind)
		}
	}
	switch {
	case min(c.Width, c.Inner, c.Layers, c.Heads, c.Words) < 1 || c.Width%c.Heads != 0 || c.Length < leastLength || c.firstPlace < 0:
		return fmt.Errorf("the sizes in %s make no network", networkFile)
	case c.Activation != "gelu" || cmp.Or(c.Placing, "absolute") != "absolute":
		return fmt.Errorf("it uses %s with %s positions, and kith runs gelu with absolute ones", c.Activation, cmp.Or(c.Placing, "absolute"))
	case c.PoolsMean == c.PoolsFirst:
		return errors.New("it pools neither by the mean nor by the first token")
	}
	return nil
}
