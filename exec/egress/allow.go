package egress

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// allowList is AGENT_EGRESS_ALLOW.
type allowList struct {
	names  []nameEntry
	ranges []rangeEntry
}

type nameEntry struct {
	name string // with a leading dot, it matches every name below it
	port uint16 // 0 is any
}

// rangeEntry holds a single address as a range of one.
type rangeEntry struct {
	prefix netip.Prefix
	port   uint16 // 0 is any
}

func parseAllowList(text string) (allowList, error) {
	var list allowList
	for entry := range strings.SplitSeq(text, ",") {
		entry = strings.TrimSpace(entry)
		if entry == "" {
			continue
		}
		if err := list.add(entry); err != nil {
			return allowList{}, fmt.Errorf("%s: entry %q: %w", allowVariable, entry, err)
		}
	}
	return list, nil
}

var errEntryForm = errors.New("write a name, *.suffix or address, each with an optional :port, or a range such as 10.0.0.0/8, with commas between them")

func (l *allowList) add(entry string) error {
	if strings.Contains(entry, "/") {
		prefix, err := netip.ParsePrefix(entry)
		if err != nil {
			return errEntryForm
		}
		const mappedBits = 96
		prefix = prefix.Masked()
		if prefix.Addr().Is4In6() {
			prefix = netip.PrefixFrom(prefix.Addr().Unmap(), prefix.Bits()-mappedBits)
		}
		l.ranges = append(l.ranges, rangeEntry{prefix: prefix})
		return nil
	}

	host, port, err := splitEntry(entry)
	if err != nil {
		return err
	}
	if addr, err := netip.ParseAddr(host); err == nil {
		addr = plain(addr)
		l.ranges = append(l.ranges, rangeEntry{netip.PrefixFrom(addr, addr.BitLen()), port})
		return nil
	}
	host, wildcard := strings.CutPrefix(host, "*.")
	name := canonicalName(host)
	if !isName(name) {
		return errEntryForm
	}
	if wildcard {
		name = "." + name
	}
	l.names = append(l.names, nameEntry{name, port})
	return nil
}

func splitEntry(entry string) (host string, port uint16, err error) {
	host, portText, err := net.SplitHostPort(entry)
	if err != nil { // it has no port
		if strings.HasPrefix(entry, "[") && strings.HasSuffix(entry, "]") {
			entry = entry[1 : len(entry)-1]
		}
		return entry, 0, nil
	}
	port, err = parsePort(portText)
	return host, port, err
}

func parsePort(text string) (uint16, error) {
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil || port == 0 {
		return 0, errors.New("the port must be a number from 1 to 65535")
	}
	return uint16(port), nil
}

// isName refuses a last label of digits, which is a mistyped address such as 10.0.0 or 10.0.0.256.
func isName(name string) bool {
	const digits = "0123456789"
	labels := strings.Split(name, ".")
	malformed := slices.ContainsFunc(labels, func(label string) bool {
		return label == "" || strings.Trim(label, "abcdefghijklmnopqrstuvwxyz-_"+digits) != ""
	})
	return !malformed && strings.Trim(labels[len(labels)-1], digits+"-") != ""
}

// hasName reports whether the destination is listed by name. An address never is.
func (l *allowList) hasName(d destination) bool {
	return !d.addr.IsValid() && slices.ContainsFunc(l.names, func(e nameEntry) bool {
		matches := d.host == e.name || e.name[0] == '.' && strings.HasSuffix(d.host, e.name)
		return matches && (e.port == 0 || e.port == d.port)
	})
}

// hasAddress reports whether addr is listed: with exactly, by itself and not as part of a range.
func (l *allowList) hasAddress(addr netip.Addr, port uint16, exactly bool) bool {
	return slices.ContainsFunc(l.ranges, func(e rangeEntry) bool {
		return e.prefix.Contains(addr) && (e.port == 0 || e.port == port) && (!exactly || e.prefix.IsSingleIP())
	})
}
