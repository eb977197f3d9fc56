package clustercli

import "syscall"

// A child dies with a parent that is killed, but does not hear its Ctrl-C, since
// the parent needs it to wind the fit up.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
