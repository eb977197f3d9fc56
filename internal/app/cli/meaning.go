package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/kith/kith"
	"github.com/kith/kith/internal/base/english"
)

// addMeaningFlags is for a command that fits. With forModel it may be given a MODEL instead.
func addMeaningFlags(cmd *cobra.Command, forModel bool) {
	meaning := "also read the text with a pretrained encoder, which is downloaded once (91 MB)"
	encoder := "the encoder for --meaning: english, multilingual, a `NAME` on Hugging Face or a folder"
	if forModel {
		meaning = "download the text encoder that MODEL was fitted with, if this machine lacks it"
		encoder = "the `FOLDER` that has MODEL's text encoder"
	}
	if forModel && cmd.Name() != "predict" {
		meaning, encoder = meaning+"; for DATA, as in fit", encoder+"; for DATA, as in fit"
	}
	cmd.Flags().Bool("meaning", false, meaning)
	cmd.Flags().String("encoder", "", encoder)
}

// meaning reports whether the command has been asked for meaning, and of which encoder.
func (a *app) meaning() (asked bool, encoder string) {
	asked, _ = a.cmd.Flags().GetBool("meaning")
	encoder, _ = a.cmd.Flags().GetString("encoder")
	return asked || encoder != "", encoder
}

// fetchEncoder is the only way in which a command that is given a model uses the network.
func (a *app) fetchEncoder(ctx context.Context, m *kith.Model) error {
	if asked, encoder := a.meaning(); asked {
		return m.FetchEncoder(ctx, encoder, a.progress())
	}
	return nil
}

// checkpoints is the folder in which the work for an output file is kept until it is whole.
func (o *outputFlag) checkpoints() string {
	if !o.isFile() {
		return ""
	}
	return o.path + ".checkpoints"
}

// encodingReport is what --json adds for a fit or a prediction with meaning.
type encodingReport struct {
	Encoded       *int    `json:"encoded,omitempty"`
	EncodeSeconds float64 `json:"encode_seconds,omitempty"`
}

func reportEncoding(s *kith.Summary) encodingReport {
	if s.Encoder == nil {
		return encodingReport{}
	}
	return encodingReport{&s.Encoded, s.EncodeSeconds}
}

func (a *app) noteEncoding(s *kith.Summary) {
	if s.Encoder != nil {
		a.statusf("Encoded %s with %s in %.1f s.", english.Count(s.Encoded, "new text"), s.Encoder.Name, s.EncodeSeconds)
	}
}
