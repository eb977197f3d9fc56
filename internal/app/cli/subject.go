package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kith/kith"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/app/explorer"
)

// subjectSource is where the explorer's subject comes from.
type subjectSource struct {
	path    string // MODEL or DATA
	found   string // may be empty
	names   string // may be empty
	data    *dataFlags
	private bool // a model is read from a copy
}

// watched lists the files whose change calls for opening the subject again.
func (s subjectSource) watched() (paths []string) {
	if s.path == formats.Stdin || s.found == formats.Stdin || s.names == formats.Stdin { // which cannot be read twice
		return nil
	}
	if isModel(s.path) {
		paths = append(paths, s.path)
	}
	return slices.DeleteFunc(append(paths, s.found, s.names), func(path string) bool { return path == "" })
}

func addSubjectNames(cmd *cobra.Command) *string {
	return cmd.Flags().String("names", "", "`FILE` of id,name rows that renames communities, such as the page downloads")
}

// openSubject opens a source without training. The caller must release the result.
func (a *app) openSubject(ctx context.Context, s subjectSource) (*explorer.Subject, error) {
	names, err := a.readNames(ctx, s.names)
	if err != nil {
		return nil, err
	}
	subject := &explorer.Subject{Title: titleOf(s.path), Names: names}
	switch {
	case isModel(s.path) && s.private:
		if subject.Model, subject.Release, err = a.openCopy(ctx, s.path); err != nil {
			return nil, err
		}
	default:
		if err := refuseResult(ctx, s.path, s.data); err != nil {
			return nil, err
		}
		held, err := a.openOrFit(ctx, s.path, s.data, false, kith.Settings{})
		if err != nil {
			return nil, err
		}
		subject.Model, subject.Release = held.Model, func() { held.Close() }
	}
	if s.found == "" {
		return subject, nil
	}
	err = subject.Model.View(func(c *kith.Contents) error {
		found, err := a.readCommunitiesOf(ctx, s.found, c.Data, s.path)
		if err != nil {
			return err
		}
		subject.Communities, subject.Seeds = found.Labels, found.Train
		return takeNames(ctx, s.found, found, names)
	})
	if err != nil {
		subject.Release()
		return nil, err
	}
	return subject, nil
}

// titleOf names an input without telling a report's readers where it lies.
func titleOf(path string) string {
	if path == formats.Stdin {
		return "standard input"
	}
	if whole, err := filepath.Abs(path); err == nil {
		path = whole
	}
	return filepath.Base(path)
}

// openCopy opens a model from a temporary copy. A mapped file that is written
// into, as by cp, crashes its reader, and Windows lets nobody replace one.
func (a *app) openCopy(ctx context.Context, path string) (_ *kith.Model, release func(), err error) {
	original, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer original.Close()
	copied, err := os.CreateTemp("", "kith-serve-*"+modelExtension)
	if err != nil {
		return nil, nil, fmt.Errorf("copying %s: %w", path, err)
	}
	defer os.Remove(copied.Name()) // the mapping outlives the name; Windows waits for release
	_, err = io.Copy(copied, original)
	if err = errors.Join(err, copied.Close()); err != nil {
		return nil, nil, fmt.Errorf("copying %s: %w", path, err)
	}
	model, err := a.openModelFrom(ctx, copied.Name(), path)
	if err != nil {
		return nil, nil, err
	}
	return model.Model, func() {
		model.Close()
		os.Remove(copied.Name())
	}, nil
}
