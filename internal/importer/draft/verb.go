package draft

import (
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/hookcard/hookcard/cards/credential"
)

// Vocabulary is a set of lower-case words, separated by spaces.
type Vocabulary string

// Has reports whether word is one of the words.
func (v Vocabulary) Has(word string) bool { return v.Index(word) >= 0 }

// Index returns the place of word among the words, or -1.
func (v Vocabulary) Index(word string) int {
	i := 0
	for known := range strings.SplitSeq(string(v), " ") {
		if known == word {
			return i
		}
		i++
	}
	return -1
}

const (
	changeVerbs Vocabulary = "activate add approve assign cancel clear create deactivate delete destroy disable edit enable insert kill logout " +
		"modify pause publish purge reboot regenerate register reject remove rename resend reset restart restore revoke save send set " +
		"shutdown start stop submit subscribe terminate toggle unassign unblock uninstall unlink unlock unpublish unregister unsubscribe update"
	// changeVerbsOrNouns say what is done in postMessage, and what is read in /post and post_list.
	changeVerbsOrNouns Vocabulary = "accept archive ban block change close confirm execute forward install invite lock mark merge move pay " +
		"post put refund resume run transfer trigger upload write"
	readVerbs Vocabulary = "get list read retrieve search find show index"
)

// isChangingGet reports whether the route is a GET whose name or last path segment begins with a verb of change.
// Such a request must not be retried, or run unasked as a read.
func (r *Route) isChangingGet() bool {
	if r.Method != http.MethodGet && r.Method != "" || r.ReadOnly != nil {
		return false
	}
	if beginsWithChange(r.Name, true) {
		return true
	}
	path := strings.TrimRight(r.Path, "/")
	segment := path[strings.LastIndexByte(path, '/')+1:]
	if r.ReadsList && strings.HasSuffix(segment, "s") {
		return false // a plural noun, such as stop-words
	}
	// The verb may follow what it acts on, as in chat.postMessage and {{name}}:cancel.
	for part := range strings.FieldsFuncSeq(segment, func(c rune) bool { return c == '.' || c == ':' }) {
		isCamelCase := strings.IndexFunc(part, unicode.IsUpper) > 0
		if !strings.Contains(part, "{") && beginsWithChange(part, isCamelCase) {
			return true
		}
	}
	return false
}

// beginsWithChange reports whether text begins with a verb of change. A word that may be a noun counts only in a function's name.
func beginsWithChange(text string, isFunctionName bool) bool {
	parts := credential.Words(text)
	switch {
	case len(parts) == 0:
		return false
	case len(parts) > 1 && parts[0] == "add" && (parts[1] == "on" || parts[1] == "ons"):
		return false
	case changeVerbs.Has(parts[0]):
		return true
	}
	return isFunctionName && len(parts) > 1 && changeVerbsOrNouns.Has(parts[0]) && !HasReadVerb(text)
}

// HasReadVerb reports whether one of a name's words says that it reads.
func HasReadVerb(name string) bool { return slices.ContainsFunc(credential.Words(name), readVerbs.Has) }
