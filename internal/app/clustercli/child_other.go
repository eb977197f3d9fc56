//go:build !linux

package clustercli

import "syscall"

// Nothing here ends a child with its parent, so it stays where Ctrl-C reaches it.
func childAttributes() *syscall.SysProcAttr { return nil }
