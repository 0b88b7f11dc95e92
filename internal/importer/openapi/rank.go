package openapi

import (
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/internal/importer/draft"
)

// rank says how early a reply's member is shown. Search cuts a long shape at its end.
type rank int

const (
	rankIdentity rank = iota
	rankState
	rankContent // what an item says, whose it is, and how it is filed
	rankCount
	rankTime
	rankRelated // other objects, and their names
	rankOther
	rankFlag
	rankLink
)

const (
	names draft.Vocabulary = "login username name title displayname fullname key slug sku ref tagname subject summary"
	// identities are in the order in which they are shown.
	identities draft.Vocabulary = "id number " + names + " uid uuid sid sha email path filename code"
	states     draft.Vocabulary = "state status type kind phase active enabled archived merged draft private closed done completed success ok"
	contents   draft.Vocabulary = "body content encoding text message description value data result results items metadata spec attributes fields " +
		"user author owner creator createdby sender customer assignee assignees labels tags priority severity version"
	quantities  draft.Vocabulary = "count total amount price currency quantity size"
	mainTimes   draft.Vocabulary = "created createdat createtime updated updatedat updatetime lastupdated modified lastmodified date time timestamp"
	timeEndings draft.Vocabulary = "at date time"
	linkEndings draft.Vocabulary = "url urls uri href link links self etag"
	pageLinks   draft.Vocabulary = "htmlurl weburl permalink" // what a person opens
)

func compareMembers(a, b member) int {
	if a.rank == rankIdentity && b.rank == rankIdentity {
		return identities.Index(a.folded) - identities.Index(b.folded)
	}
	return int(a.rank - b.rank)
}

func rankOf(m member) rank {
	lastWord := m.lastWord()
	isNested := m.kind == cards.TypeObject || m.kind == cards.TypeArray
	switch {
	case m.deprecated:
		return rankLink
	case identities.Has(m.folded) && !isNested:
		return rankIdentity
	case states.Has(m.folded):
		return rankState
	case contents.Has(m.folded):
		return rankContent
	case pageLinks.Has(m.folded):
		return rankRelated
	case linkEndings.Has(lastWord):
		return rankLink
	case m.kind == cards.TypeBoolean:
		return rankFlag
	case mainTimes.Has(m.folded):
		return rankTime
	case isNested, timeEndings.Has(lastWord), lastWord == "name", m.enum != nil:
		return rankRelated
	case quantities.Has(lastWord), m.kind == cards.TypeInteger && strings.HasSuffix(lastWord, "s"):
		return rankCount
	}
	return rankOther
}

func (m member) lastWord() string {
	snake := draft.SnakeCase(m.name)
	return snake[strings.LastIndexByte(snake, '_')+1:]
}
