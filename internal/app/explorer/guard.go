package explorer

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// maxAddressBytes bounds a request's path and query.
const maxAddressBytes = 16 << 10

// admit refuses a request that the server should not work on.
func (s *Server) admit(r *http.Request) error {
	site := r.Header.Get("Sec-Fetch-Site")
	switch {
	case !s.answersTo(r):
		return refusef(http.StatusForbidden, "this server does not answer to the name %q; start it with --allow-host to add one", r.Host)
	case r.URL.Path != "/" && (site == "cross-site" || site == "same-site"):
		return refusef(http.StatusForbidden, "pages of other sites may not call this server")
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		return refusef(http.StatusMethodNotAllowed, "use GET, not %s", r.Method)
	case r.ContentLength != 0:
		return refusef(http.StatusRequestEntityTooLarge, "a request takes no body; put its parameters in the URL")
	case len(r.RequestURI) > maxAddressBytes:
		return refusef(http.StatusRequestURITooLong, "the URL is longer than %d bytes", maxAddressBytes)
	}
	return nil
}

// answersTo checks the Host header. Without that, a web page could point a
// name of its own at this machine and read the network (DNS rebinding).
func (s *Server) answersTo(r *http.Request) bool {
	host := hostName(r.Host)
	if host == "localhost" || slices.ContainsFunc(s.options.Hosts, func(name string) bool { return hostName(name) == host }) {
		return true
	}
	address, err := netip.ParseAddr(host)
	if err != nil {
		return false
	}
	// A number cannot be rebound. From another machine it need not be ours: a
	// container's port is published under its host's address.
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return address.IsLoopback() || local != nil && !local.IP.IsLoopback()
}

func hostName(hostAndPort string) string {
	return strings.ToLower((&url.URL{Host: hostAndPort}).Hostname())
}
