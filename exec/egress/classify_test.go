package egress

import (
	"net/netip"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/internal/property"
)

func TestClassify(t *testing.T) {
	for want, addresses := range map[verdict]string{
		public: `1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255 128.0.0.0 169.253.255.255 169.255.0.0
			172.15.255.255 172.32.0.0 192.167.255.255 192.169.0.0 198.17.255.255 198.20.0.0 223.255.255.255 168.63.129.17
			2606:4700::1111 2a00::1 ::ffff:8.8.8.8 64:ff9b::8.8.8.8 2606:4700::5efe:8.8.8.8`,
		loopback: `127.0.0.0 127.255.255.255 ::1 ::1%lo ::ffff:127.0.0.1`,
		private:  `10.0.0.0 10.255.255.255 172.16.0.0 172.31.255.255 192.168.0.0 192.168.255.255 fc00::1 fdff::1 ::ffff:10.0.0.1`,
		reserved: `0.0.0.0 0.255.255.255 100.64.0.0 100.127.255.255 192.0.0.1 192.0.2.1 198.18.0.0 198.19.255.255 198.51.100.1 203.0.113.1
			224.0.0.1 240.0.0.1 255.255.255.255 :: ff02::1 fec0::1 100::1 2001:db8::1 3fff::1 ::ffff:0.0.0.0
			::127.0.0.1 ::8.8.8.8 ::ffff:0:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b::127.0.0.1 64:ff9b:1::8.8.8.8
			2002:7f00:1:: 2002:808:808:: 2001::1 2606:4700::5efe:10.0.0.1 2606:4700::200:5efe:127.0.0.1`,
		linkLocal: `169.254.0.0 169.254.170.2 169.254.255.255 fe80::1 fe80::1%eth0 febf::1 fe80::5efe:10.0.0.1 64:ff9b::169.254.0.1`,
		metadata: `169.254.169.254 100.100.100.200 168.63.129.16 192.0.0.192 fd00:ec2::254 fd00:ec2::254%eth0 fd20:ce::254
			::ffff:169.254.169.254 ::169.254.169.254 64:ff9b::169.254.169.254 64:ff9b::168.63.129.16 2002:a9fe:a9fe:: 2001::5601:5601`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := classify(netip.MustParseAddr(address)); got != want {
				t.Errorf("%s is %s, want %s", address, got, want)
			}
		}
	}
}

func TestEmbeddingNeverMakesAnAddressPublic(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		inner := drawIPv4(t)
		prefix := rapid.SampledFrom([]string{"::ffff:", "::", "::ffff:0:", "64:ff9b::", "64:ff9b:1::", "2606:4700::5efe:"}).Draw(t, "prefix")
		outer := netip.MustParseAddr(prefix + inner.String())
		if classify(inner) != public && classify(outer) == public {
			t.Fatalf("%s is public, though %s is not", outer, inner)
		}
	})
}

func drawIPv4(t *rapid.T) netip.Addr {
	starts := [][2]byte{{10, 0}, {127, 0}, {169, 254}, {172, 16}, {192, 168}, {100, 100}, {8, 8}}
	start := rapid.SampledFrom(starts).Draw(t, "start")
	return netip.AddrFrom4([4]byte{start[0], start[1], rapid.Byte().Draw(t, "third"), rapid.Byte().Draw(t, "fourth")})
}
