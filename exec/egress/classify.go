package egress

import (
	"net/netip"
	"sync"

	"code.dny.dev/ssrf"
)

// verdict is the kind of an address, worded to stand in a sentence.
type verdict string

const (
	public    verdict = "a public address"
	loopback  verdict = "a loopback address"
	private   verdict = "a private address"
	reserved  verdict = "a reserved address"
	linkLocal verdict = "a link-local address"
	metadata  verdict = "a cloud metadata address"
)

// needsExactEntry reports whether a name or a range on the allow list is too little.
func (v verdict) needsExactEntry() bool { return v == linkLocal || v == metadata }

var specialRanges = sync.OnceValue(func() *ssrf.Guardian { return ssrf.New() })

func classify(addr netip.Addr) verdict {
	addr = plain(addr)
	if inner, ok := embeddedIPv4(addr); ok {
		// On a network with IPv6 only, every public IPv4 host is reached through NAT64.
		if v := classify(inner); v.needsExactEntry() || ssrf.IPv6NAT64Prefix.Contains(addr) && v == public {
			return v
		} else if v != public && !addr.IsLinkLocalUnicast() {
			return reserved
		}
	}
	switch {
	case isMetadata(addr):
		return metadata
	case addr.IsLinkLocalUnicast():
		return linkLocal
	case addr.IsLoopback():
		return loopback
	case addr.IsPrivate():
		return private
	case specialRanges().SafeAddr(addr) != nil:
		return reserved
	}
	return public
}

// plain gives the one spelling of an address that ranges and entries are compared with.
func plain(addr netip.Addr) netip.Addr { return addr.WithZone("").Unmap() }

func isMetadata(addr netip.Addr) bool {
	switch addr.String() {
	case "169.254.169.254", // most clouds
		"100.100.100.200",               // Alibaba
		"168.63.129.16",                 // Azure
		"192.0.0.192",                   // Oracle
		"fd00:c1::a9fe:a9fe",            // Oracle
		"fd00:ec2::254", "fd00:ec2::23", // AWS
		"fd20:ce::254",      // Google
		"fd00:a9fe:a9fe::1", // Akamai
		"fd00:42::42":       // Scaleway
		return true
	}
	return false
}

// embeddedIPv4 returns the IPv4 address that a translator or tunnel would deliver to.
func embeddedIPv4(addr netip.Addr) (netip.Addr, bool) {
	if !addr.Is6() || addr.IsLoopback() {
		return netip.Addr{}, false
	}
	b := addr.As16()
	last := netip.AddrFrom4([4]byte(b[12:]))
	switch {
	case [4]byte(b[:4]) == [4]byte{0, 0x64, 0xff, 0x9b}: // NAT64, RFC 6052 and RFC 8215
		return last, true
	case [8]byte(b[:8]) == [8]byte{}: // IPv4-compatible and IPv4-translated, RFC 4291 and RFC 2765
		return last, true
	case [2]byte(b[:2]) == [2]byte{0x20, 0x02}: // 6to4, RFC 3056
		return netip.AddrFrom4([4]byte(b[2:6])), true
	case [4]byte(b[:4]) == [4]byte{0x20, 0x01, 0, 0}: // Teredo, RFC 4380
		return netip.AddrFrom4([4]byte{^b[12], ^b[13], ^b[14], ^b[15]}), true
	case b[8]&^0x02 == 0 && [3]byte(b[9:12]) == [3]byte{0, 0x5e, 0xfe}: // ISATAP, RFC 5214
		return last, true
	}
	return netip.Addr{}, false
}
