package wire

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"sort"
	"unicode/utf8"
)

// A secret's head is its first MinSecretLength bytes. Wherever a head stands in a text, it wholly
// covers one of the grams that start at a multiple of the stride, so only those need to be looked at.
const (
	headLength = MinSecretLength
	gramLength = 4
	stride     = headLength - gramLength + 1
)

// secretSet finds any number of secrets in one pass over a text. It does not change once made.
type secretSet struct {
	sorted []Secret
	// filter has a bit for the hash of each head, and of each gram in a head.
	filter []uint64
	shift  uint
	// offsets says where each byte stands in heads: bit i is set when one has it at offset i.
	offsets [256]uint8
}

// newSecretSet takes over secrets, which must not be empty or hold a short one.
func newSecretSet(secrets []Secret) *secretSet {
	const bitsPerSecret, mostBits = 2048, 1 << 18
	slices.Sort(secrets)
	s := &secretSet{sorted: slices.Compact(secrets)}
	hashBits := bits.Len(uint(min(bitsPerSecret*len(s.sorted), mostBits) - 1))
	s.filter = make([]uint64, 1<<hashBits/64)
	s.shift = uint(64 - hashBits)
	for _, secret := range s.sorted {
		head := []byte(secret[:headLength])
		s.mark(binary.LittleEndian.Uint64(head))
		for i := range stride {
			s.mark(uint64(binary.LittleEndian.Uint32(head[i:])))
		}
		for i, c := range head {
			s.offsets[c] |= 1 << i
		}
	}
	return s
}

func (s *secretSet) hash(key uint64) uint64 {
	const goldenRatio = 0x9E3779B97F4A7C15
	return key * goldenRatio >> (s.shift % 64)
}

func (s *secretSet) mark(key uint64) {
	hash := s.hash(key)
	s.filter[hash/64] |= 1 << (hash % 64)
}

func (s *secretSet) mayHave(key uint64) bool {
	hash := s.hash(key)
	return s.filter[hash/64]&(1<<(hash%64)) != 0
}

func (s *secretSet) all() []Secret {
	if s == nil {
		return nil
	}
	return s.sorted
}

func (s *secretSet) has(secret Secret) bool {
	_, found := slices.BinarySearch(s.all(), secret)
	return found
}

// find appends the places of the secrets, however they are spelt.
func (s *secretSet) find(found []span, text []byte) []span {
	if s == nil {
		return found
	}
	return s.findEscapedHeads(s.findPlainHeads(found, text), text)
}

// findPlainHeads finds the secrets whose head is written without an escape.
func (s *secretSet) findPlainHeads(found []span, text []byte) []span {
	for at := s.nextGram(text, 0); at >= 0; at = s.nextGram(text, at+stride) {
		for start := max(at-stride+1, 0); start <= min(at, len(text)-headLength); start++ {
			if s.mayHave(binary.LittleEndian.Uint64(text[start:])) {
				found = s.appendMatch(found, text, start)
			}
		}
	}
	return found
}

// nextGram returns the next place, in strides from at, where a part of a head may stand, or -1.
func (s *secretSet) nextGram(text []byte, at int) int {
	for ; at+gramLength <= len(text); at += stride {
		if s.mayHave(uint64(binary.LittleEndian.Uint32(text[at : at+gramLength]))) {
			return at
		}
	}
	return -1
}

// findEscapedHeads finds the other secrets. It looks only at the escapes, and asks of each whether a head has its character.
func (s *secretSet) findEscapedHeads(found []span, text []byte) []span {
	var buffer [4]decoded
	for _, opener := range []byte(`\%&+"'`) {
		if !s.mayBeEscapedBy(opener) {
			continue
		}
		for at := 0; ; at++ {
			skipped := bytes.IndexByte(text[at:], opener)
			if skipped < 0 {
				break
			}
			at += skipped
			var offsets uint8
			for _, escape := range appendDecodings(buffer[:0], text[at:]) {
				var char [utf8.UTFMax]byte
				offsets |= s.offsets[utf8.AppendRune(char[:0], escape.char)[0]]
			}
			for ; offsets != 0; offsets &= offsets - 1 {
				if start := at - bits.TrailingZeros8(offsets); start >= 0 && s.mayStartHead(text[start:at]) {
					found = s.appendMatch(found, text, start)
				}
			}
		}
	}
	return found
}

// mayBeEscapedBy spares a search for the openers that stand for one character only, and are common in any text.
func (s *secretSet) mayBeEscapedBy(opener byte) bool {
	switch opener {
	case '+':
		return s.offsets[' '] != 0
	case '"', '\'':
		return s.offsets[opener] != 0
	}
	return true
}

func (s *secretSet) mayStartHead(plain []byte) bool {
	for i, c := range plain {
		if s.offsets[c]&(1<<i) == 0 {
			return false
		}
	}
	return true
}

// partialMatch is a text that has been read up to at, as the first depth bytes of sorted[low:high].
type partialMatch struct{ at, depth, low, high int }

// appendMatch appends the longest spelling of a secret that starts at text[start], if there is one.
// A "%" or "\" may be itself or open an escape, so each way to read it is followed.
func (s *secretSet) appendMatch(found []span, text []byte, start int) []span {
	var buffer [4]decoded
	pending := append(make([]partialMatch, 0, 8), partialMatch{at: start, high: len(s.sorted)})
	seen := map[partialMatch]bool{}
	end := 0
	for len(pending) > 0 {
		m := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for m.low < m.high {
			if len(s.sorted[m.low]) == m.depth {
				end = max(end, m.at)
			}
			if m.at == len(text) {
				break
			}
			for _, escape := range appendDecodings(buffer[:0], text[m.at:]) {
				var char [utf8.UTFMax]byte
				if next := s.advance(m, utf8.AppendRune(char[:0], escape.char), escape.size); next.low < next.high && !seen[next] {
					seen[next] = true
					pending = append(pending, next)
				}
			}
			m = s.advance(m, text[m.at:m.at+1], 1)
		}
	}
	if end == 0 {
		return found
	}
	return append(found, span{start: start, end: end})
}

// advance narrows a match to the secrets that go on with char, which takes up size bytes of the text.
func (s *secretSet) advance(m partialMatch, char []byte, size int) partialMatch {
	for _, c := range char {
		candidates := s.sorted[m.low:m.high]
		from := func(least int) int {
			return sort.Search(len(candidates), func(i int) bool { return len(candidates[i]) > m.depth && int(candidates[i][m.depth]) >= least })
		}
		m.high = m.low + from(int(c)+1)
		m.low += from(int(c))
		m.depth++
	}
	m.at += size
	return m
}
