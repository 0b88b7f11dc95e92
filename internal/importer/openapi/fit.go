package openapi

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/internal/importer/draft"
)

// MaxToolBytes is what one tool's definition may take, by this package's estimate. It leaves room
// below 16 KB for the words that the server adds.
const MaxToolBytes = 14_000

// portableSchemaBytes stays under the 5,000 past which Codex strips a schema of all its descriptions.
const portableSchemaBytes = 4900

var (
	// portableDetails are tried first, against portableSchemaBytes. They give up only prose, the inner first.
	portableDetails = []detail{{12, 1000, 400, 600}, {12, 1000, 160, 600}, {12, 1000, 80, 600}, {12, 1000, 0, 600}, {12, 400, 0, 600}, {12, 200, 0, 600}}
	// details are tried in order until the tool fits. Structure is kept longer than the prose within it.
	details = []detail{
		{12, 1000, 400, 600}, {8, 600, 160, 300}, {8, 400, 80, 60}, {6, 400, 80, 60}, {8, 400, 0, 60}, {7, 400, 0, 60}, {6, 400, 0, 60},
		{5, 300, 0, 40}, {4, 300, 0, 40}, {3, 300, 0, 30}, {2, 200, 0, 30}, {1, 200, 0, 30}, {0, 200, 0, 30}, {0, 80, 0, 10},
	}
	// bare gives only names and types.
	bare = detail{}
)

// sizing is a schema at one level of detail.
type sizing struct {
	schema       *schema
	detail       detail
	isMergePatch bool
}

// fit fills in the route's parameters, in the greatest detail that fits. Where none does, it lists
// only the plainest parameters. The others can still be sent.
func (b *builder) fit() error {
	const frame = 200 // the keys of a definition, and its annotations
	taken := frame + len(b.route.Name) + quotedSize(b.route.Description)
	budget := b.ToolBytes - taken
	b.bytes += taken
	if b.fitFirst(portableDetails, min(budget, portableSchemaBytes), nil) || b.fitFirst(details, budget, nil) {
		return nil
	}
	endings := b.variantEndings()
	unlisted := map[int]bool{}
	for i := range endings {
		unlisted[i] = true
	}
	hasManyVariants := len(endings) > len(b.inputs)/3
	if hasManyVariants && b.fitFirst(details, budget-maxUnlistedNote, unlisted) {
		b.tellUnlisted(unlisted, endings)
		return nil
	}
	budget = MaxToolBytes - taken
	if b.fitFirst([]detail{bare}, budget, nil) {
		return nil
	}
	b.unlistLongest(unlisted, budget-maxUnlistedNote)
	if !b.fitFirst([]detail{bare}, budget-maxUnlistedNote, unlisted) {
		return draft.ErrToolTooLarge
	}
	b.tellUnlisted(unlisted, endings)
	return nil
}

// fitFirst fills in the parameters at the first level at which the listed ones fit, and reports whether there was one.
func (b *builder) fitFirst(levels []detail, budget int, unlisted map[int]bool) bool {
	for _, level := range levels {
		if b.leastSize(level, unlisted) > budget {
			continue
		}
		in := b.newInliner(level, budget)
		parameters := slices.Clone(b.route.Parameters)
		for i := 0; i < len(parameters) && in.budget >= 0; i++ {
			if !unlisted[i] {
				in.fill(&parameters[i], b.inputs[i])
			}
		}
		if in.budget < 0 {
			continue
		}
		if in.broken != nil {
			b.route.Note("a value is left unchecked: %v", in.broken)
		}
		b.route.Parameters = parameters
		b.bytes += budget - in.budget
		return true
	}
	return false
}

// leastSize returns a size that the listed parameters are already known to pass at this level.
func (b *builder) leastSize(level detail, unlisted map[int]bool) int {
	largest := 0
	for i, in := range b.inputs {
		if !unlisted[i] {
			largest = max(largest, b.leastBytes[sizing{in.schema, level, in.isMergePatch}])
		}
	}
	return largest + (len(b.inputs)-len(unlisted))*minParameterBytes
}

func (in *input) mayBeUnlisted() bool { return in.schema != nil && !in.IsRequired() && in.In != "" }

// variantEndings finds the optional parameters that are named as another one with a common ending, as
// name__icontains is beside name. It returns each one's ending by its index.
func (b *builder) variantEndings() map[int]string {
	const leastUses = 3
	isName := map[string]bool{}
	for _, p := range b.route.Parameters {
		isName[p.Name] = true
	}
	endings := map[int]string{}
	uses := map[string]int{}
	for i, p := range b.route.Parameters {
		for end := len(p.Name) - 1; end > 0 && b.inputs[i].mayBeUnlisted(); end-- {
			if strings.ContainsRune("_.-", rune(p.Name[end])) && isName[p.Name[:end]] {
				endings[i] = p.Name[end:]
				uses[endings[i]]++
				break
			}
		}
	}
	maps.DeleteFunc(endings, func(_ int, ending string) bool { return uses[ending] < leastUses })
	return endings
}

// unlistLongest adds parameters to unlisted until the bare rest fit: the deprecated first, then those with the longest names.
func (b *builder) unlistLongest(unlisted map[int]bool, budget int) {
	var optional []int
	in := b.newInliner(bare, math.MaxInt32)
	sizes := make([]int, len(b.inputs))
	for i, p := range b.route.Parameters {
		if unlisted[i] {
			continue
		}
		before := in.budget
		in.fill(&p, b.inputs[i])
		sizes[i] = before - in.budget
		budget -= sizes[i]
		if b.inputs[i].mayBeUnlisted() {
			optional = append(optional, i)
		}
	}
	obscurity := func(i int) int {
		if b.inputs[i].schema.deprecated {
			return math.MaxInt32
		}
		return len(b.route.Parameters[i].Name)
	}
	slices.SortStableFunc(optional, func(i, j int) int { return cmp.Compare(obscurity(i), obscurity(j)) })
	for _, i := range slices.Backward(optional) {
		if budget >= 0 {
			return
		}
		unlisted[i] = true
		budget += sizes[i]
	}
}

// maxUnlistedNote is the most that a description spends on the parameters that are not listed.
const maxUnlistedNote = 900

// tellUnlisted completes the parameters that are not listed, and says in the description how they are named.
func (b *builder) tellUnlisted(unlisted map[int]bool, endings map[int]string) {
	in := b.newInliner(bare, math.MaxInt32)
	var suffixes, others []string
	for _, i := range slices.Sorted(maps.Keys(unlisted)) {
		p := &b.route.Parameters[i]
		in.fill(p, b.inputs[i])
		p.Listed = new(false)
		switch ending := endings[i]; {
		case ending == "":
			others = append(others, p.Name)
		case !slices.Contains(suffixes, ending):
			suffixes = append(suffixes, ending)
		}
	}
	b.bytes += math.MaxInt32 - in.budget
	note := fmt.Sprintf("It takes %d more optional arguments than it shows.", len(unlisted))
	if len(suffixes) > 0 {
		example := b.route.Parameters[slices.Min(slices.Collect(maps.Keys(endings)))].Name
		note += fmt.Sprintf(" Some are named as another with an ending, like %s: %s.", example, draft.Shorten(strings.Join(suffixes, ", "), maxUnlistedNote/2))
	}
	if len(others) > 0 {
		const intro = " Their names include "
		note += intro + draft.Shorten(strings.Join(others, ", ")+".", maxUnlistedNote-len(note)-len(intro))
	}
	b.route.Description = sentences(draft.Shorten(b.route.Description, maxProse-len(note)), note)
	b.route.Note("%d optional parameters are not listed, to keep the tool small; they can still be sent", len(unlisted))
}
