package cluster

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestATicketComesBackUnlessItNamesAnotherFolder(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "checkpoints")
	for _, name := range []string{newFitName(), "..", ""} {
		_ = os.RemoveAll(folder)
		first, err := claimTicket(folder)
		if err != nil {
			t.Fatal(err)
		}
		first.Name, first.Shards = name, 3
		if err := first.save(t.Context()); err != nil {
			t.Fatal(err)
		}
		first.release()

		second, err := claimTicket(folder)
		if isOurs := strings.HasPrefix(name, "kith-"); isOurs != (err == nil) {
			t.Fatalf("%q gave %v", name, err)
		} else if isOurs {
			if second.release(); second.Name != name || second.Shards != 3 {
				t.Errorf("got %+v", second)
			}
		}
	}
}
