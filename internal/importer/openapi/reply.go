package openapi

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// replyReader reads what operations answer. A fault there costs a route only its returns and paging.
type replyReader struct {
	*schemas
	members map[*schema][]member // by the object that has them, the most telling first
}

func newReplyReader(r *resolver) *replyReader {
	return &replyReader{schemas: newSchemas(r, replies), members: map[*schema][]member{}}
}

// reply is an operation's successful JSON reply.
type reply struct {
	*replyReader
	body      *schema
	mayBeJSON bool   // no success is declared in other media types alone
	hasLink   bool   // the Link header is declared
	subject   string // the folded last segment of the path, which often names the list
}

// member is a property of a reply's object.
type member struct {
	*schema
	name   string
	folded string
	rank   rank
}

// read returns the first 2xx reply that describes a JSON body. Without one, the body allows any value.
func (rr *replyReader) read(op operation) reply {
	result := reply{replyReader: rr, body: &schema{}, mayBeJSON: true, subject: fold(op.path[strings.LastIndexByte(op.path, '/')+1:])}
	responses := op.node.Member("responses")
	successes := slices.DeleteFunc(slices.Clone(responses.Members()), func(n *document.Node) bool { return !strings.HasPrefix(n.Key, "2") })
	slices.SortStableFunc(successes, func(a, b *document.Node) int { return strings.Compare(a.Key, b.Key) })
	if len(responses.Members()) == 1 && responses.Member("default") != nil {
		successes = responses.Children
	}
	for _, entry := range successes {
		response, _ := rr.follow(entry)
		body := rr.bodyOf(response)
		if body == nil {
			result.mayBeJSON = false
			continue
		}
		if body.isAny() || rr.work > maxWork {
			continue
		}
		result.body = body
		result.hasLink = response.Member("headers").Field("link") != nil
		break
	}
	return result
}

// bodyOf returns the schema of a response's JSON, or failing that the schema of its example. It is nil if the response is not JSON.
func (rr *replyReader) bodyOf(response *document.Node) *schema {
	media := response // in 2.0 the schema stands in the response itself
	example := response.Member("examples").Member(draft.JSON)
	if content := response.Member("content").Members(); len(content) > 0 {
		media = preferred(content)
		if !draft.IsJSON(media.Key) && media.Key != "*/*" {
			return nil
		}
		example = rr.exampleOf(media)
	}
	body := rr.resolve(media.Member("schema"))
	if body.format == formatBinary {
		return nil
	}
	example = cmp.Or(example, body.example)
	isDescribed := body.properties != nil || body.items != nil || body.values != nil
	if isDescribed || example == nil || example.IsScalar() {
		return body
	}
	return rr.resolve(schemaOfExample(example))
}

// schemaOfExample returns the schema that a value shows.
func schemaOfExample(value *document.Node) *document.Node {
	keyword := func(key string, n *document.Node) *document.Node { return tree.Mapping(tree.Named(key, n)) }
	switch value.Kind {
	case document.Map:
		properties := tree.Mapping()
		for _, child := range value.Children {
			properties.Children = append(properties.Children, tree.Named(child.Key, schemaOfExample(child)))
		}
		return keyword("properties", properties)
	case document.List:
		if len(value.Children) == 0 {
			return keyword("type", document.Text(cards.TypeArray))
		}
		return keyword("items", schemaOfExample(value.Children[0]))
	case document.Number:
		return keyword("type", document.Text(cards.TypeNumber))
	case document.Bool:
		return keyword("type", document.Text(cards.TypeBoolean))
	}
	return keyword("example", value)
}

// resolve returns a node's schema. Of a choice between types it returns the object or list, which is what has a shape.
func (rr *replyReader) resolve(n *document.Node) *schema {
	s := rr.get(n)
	if s.kind == cards.TypeObject || s.items != nil {
		return s
	}
	for _, kind := range []string{cards.TypeObject, cards.TypeArray} {
		for _, variant := range s.variants {
			if choice := rr.get(variant); choice.kind == kind {
				return choice
			}
		}
	}
	return s
}

// membersOf returns the properties of an object and of its variants, the most telling first.
func (rr *replyReader) membersOf(object *schema) []member {
	members, isKnown := rr.members[object]
	if isKnown {
		return members
	}
	for _, p := range rr.allProperties(object) {
		m := member{schema: rr.resolve(p.schema), name: p.name, folded: fold(p.name)}
		m.rank = rankOf(m)
		members = append(members, m)
	}
	slices.SortStableFunc(members, compareMembers)
	rr.members[object] = members
	return members
}

// allProperties returns the properties of an object, and then those that only its variants have.
func (ss *schemas) allProperties(object *schema) []property {
	all := object.properties
	for _, variant := range object.variants {
		if ss.work > maxWork {
			break
		}
		all = union(all, ss.get(variant).properties, propertyName, keepFirst)
		ss.work += len(all)
	}
	return all
}

// fold returns what the spellings of a name share: page[size], page_size and pageSize give pagesize.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
