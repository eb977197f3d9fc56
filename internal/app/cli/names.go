package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/internal/reading"
)

// readNames reads communities' names, by id, from a table with the columns id
// and name. A row without a name renames nothing, and no path gives none.
func (*app) readNames(ctx context.Context, path string) (map[string]string, error) {
	names := map[string]string{}
	if path == "" {
		return names, nil
	}
	return names, reading.EachRow(ctx, path, func(header, row []string) error {
		column := func(name string) int {
			return slices.IndexFunc(header, func(title string) bool { return strings.EqualFold(strings.TrimSpace(title), name) })
		}
		id, name := column("id"), column("name")
		if id < 0 || name < 0 {
			return fmt.Errorf("%s: want the columns id and name, not %s", path, strings.Join(header, ", "))
		}
		if max(id, name) < len(row) && strings.TrimSpace(row[name]) != "" {
			names[strings.Clone(strings.TrimSpace(row[id]))] = strings.Clone(strings.TrimSpace(row[name]))
		}
		return nil
	})
}
