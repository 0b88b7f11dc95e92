package search

import (
	"strings"
	"sync"
)

// An action is a set of the few things that every API does.
type action uint8

const (
	reads action = 1 << iota
	creates
	updates
	deletes

	writes = creates | updates | deletes
)

// verbs holds people's and APIs' words for each action.
var verbs = map[action]string{
	reads:             "get list read show view fetch retrieve find search lookup look query count check download display see browse describe recommend suggest compare summarize",
	creates:           "create add new make register post upload submit insert append write invite copy duplicate send",
	updates:           "update edit change modify patch rename replace move fix close reopen adjust increase decrease raise",
	deletes:           "delete remove erase clear drop destroy empty purge discard kick expire",
	creates | updates: "put set save assign attach mark upsert",
	updates | deletes: "cancel stop disable revoke unfollow unsubscribe",
}

// synonyms holds everyday words that stand in for each other, a group a line.
const synonyms = `
search find lookup query
run trigger execute dispatch start launch
stop pause halt end cancel
start resume play listen hear
send post tell say notify message
close resolve complete finish done
approve accept confirm
reject deny decline
ban block suspend
mute silence snooze
copy duplicate clone fork
subscribe follow watch
like favorite save star bookmark
rate rating score vote
review comment opinion feedback
comment reply note remark
similar related recommend suggest like
popular top trending best famous hot
latest recent newest last new
current now today
upcoming next future soon
count number total many statistics stats
detail info profile summary
person people user member employee staff
customer client buyer contact
company org business studio vendor
team group
location store shop branch venue place
product item article goods catalog
stock inventory
order purchase sale sell buy
invoice bill
payment charge transaction pay
wage salary pay
price cost
booking reservation appointment book
event meeting calendar
issue ticket bug task
label tag keyword
category genre kind
channel conversation room chat
topic thread discussion
email mail
file document content attachment
folder directory
backup snapshot
hook webhook
build workflow pipeline job run
alert alarm warning
permission access role
setting preference config
image photo picture poster logo cover avatar icon
video trailer clip
movie film cinema
tv show series
actor actress cast credit star crew director direct act role
actor actress director person people
song track music
artist singer band musician
album record release
podcast show episode
library saved collection
collection franchise
born birthday person
volume louder quieter
`

// genericWords are found in the names and paths of all APIs, and say nothing of a tool's subject.
const genericWords = "get list fetch retrieve read create add post put patch update edit delete remove set id name api rest json info detail single"

// fillerWords tell nothing when a description adds them to a name.
const fillerWords = `number string value optional required given specified specific particular one item object result return
	filter show use whether field parameter identifier unique information existing new endpoint request method type`

// words is the vocabulary by term.
type words struct {
	actions  map[string]action
	synonyms map[string][]string
	generic  map[string]bool
	filler   map[string]bool
}

// vocabulary is made on first use, so that a server that never searches does not pay for it.
var vocabulary = sync.OnceValue(func() *words {
	v := &words{
		actions:  map[string]action{},
		synonyms: map[string][]string{},
		generic:  termSet(genericWords),
		filler:   termSet(fillerWords),
	}
	for does, list := range verbs {
		for term := range termSet(list) {
			v.actions[term] = does
		}
	}
	for line := range strings.Lines(synonyms) {
		group := stemmer{}.terms(line)
		for _, term := range group {
			v.synonyms[term] = append(v.synonyms[term], group...)
		}
	}
	return v
})

func termSet(text string) map[string]bool { return setOf(stemmer{}.terms(text)) }

func setOf(terms []string) map[string]bool {
	set := make(map[string]bool, len(terms))
	for _, term := range terms {
		set[term] = true
	}
	return set
}

// usualSpelling folds the stems that are one word, spelled or shortened in two ways.
func usualSpelling(stem string) string {
	switch stem {
	case "repositori", "repos":
		return "repo"
	case "organ", "organis":
		return "org"
	case "configur":
		return "config"
	case "inform":
		return "info"
	case "favourit":
		return "favorit"
	case "catalogu":
		return "catalog"
	case "peopl":
		return "person"
	case "televis":
		return "tv"
	}
	return stem
}

// mentionsSelf reports whether the terms speak of the signed-in user.
func mentionsSelf(terms []string) bool {
	text := " " + strings.Join(terms, " ") + " "
	for _, idiom := range []string{"give ~me", "show ~me", "tell ~me", "find ~me", "get ~me ~a", "get ~me ~the", "~i e"} {
		text = strings.ReplaceAll(text, " "+idiom+" ", " ")
	}
	for _, phrase := range []string{"~i", "~me", "~my", "mine", "~myself", "self", "whoami", "current user", "authent user", "current account", "sign ~in", "log ~in"} {
		if strings.Contains(text, " "+phrase+" ") {
			return true
		}
	}
	return false
}
