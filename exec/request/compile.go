package request

import (
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
)

// Environment is what a card can refer to. It serves one Compile at a time.
type Environment struct {
	Getenv     func(name string) string
	ReadFile   func(path string) ([]byte, error) // relative to the card
	IsVariable func(name string) bool
	UserAgent  string
	// Offline is set when nothing will be sent, so that no ${…} needs a value.
	Offline bool

	// Routes repeat their card's fields, schemas and names, so what is slow to work out from them is kept.
	shared        map[sharedKey]*Plan
	schemas       map[string]*schema
	names, fields memo[credential.Verdict]
	shapes        memo[[]string]
}

// memo keeps the results of one function. Its zero value is ready.
type memo[T any] struct{ results map[string]T }

func (m *memo[T]) get(key string, function func(string) T) T {
	result, known := m.results[key]
	if !known {
		if m.results == nil {
			m.results = map[string]T{}
		}
		result = function(key)
		m.results[key] = result
	}
	return result
}

func (c *compiler) ofName(name string) credential.Verdict {
	return c.env.names.get(name, credential.OfName)
}

type compiler struct {
	tool   *cards.Tool
	env    *Environment
	report *document.Report
	plan   *Plan
	slots  map[string]*slot

	faultsBefore int // of other routes
}

func (c *compiler) hasFault() bool { return c.tool.Route.Faulty || c.report.Faults() > c.faultsBefore }

// Compile returns the plan of a tool's request. It is of no use if a fault was reported.
func Compile(tool *cards.Tool, env *Environment, report *document.Report) *Plan {
	c := compiler{
		tool: tool, env: env, report: report, faultsBefore: report.Faults(),
		plan:  &Plan{method: tool.Method, byName: map[string]*slot{}, isWrite: !tool.ReadOnly, passesArguments: len(tool.Route.Steps) > 0},
		slots: make(map[string]*slot, len(tool.Route.Parameters)),
	}
	c.declareParameters()
	// A placeholder wins over "in", so every template comes before the parameters that have none.
	c.compileTarget()
	contentType := c.compileHeaders()
	body := c.compileBodyTemplate(contentType)
	c.placeParameters(&body)
	c.includeAuth()
	c.plan.body = body.finish()
	c.plan.target.query = c.seal(c.plan.target.query, "query")
	c.plan.cookies = c.seal(c.plan.cookies, "cookie")
	c.checkUnfilled()
	c.compileExtra()
	c.collectConstantSecrets()
	c.collectSecretArguments()
	c.warnOfDoubts()
	return c.plan
}

func (c *compiler) declareParameters() {
	parameters := c.tool.Route.Parameters
	for i := range parameters {
		p := &parameters[i]
		s := c.addSlot(p.Name, p)
		switch {
		case p.Compute != "":
			s.schema = c.compileSchema(s)
			c.compileComputed(s)
		case p.IsFixed():
			s.source = constant
			s.suspect(max(c.ofName(p.Name), c.ofName(p.Key)))
		case c.env.IsVariable(p.Name):
			s.source = variable
			s.suspect(c.ofName(p.Name))
		default:
			c.plan.byName[p.Name] = s
			s.schema = c.compileSchema(s)
			if slices.Contains(c.tool.Card.StartVariables, p.Name) {
				c.report.Warn(p.At("name"), "%s is a Start variable, but nothing supplies it, so the model chooses it; give --var %[1]s=VALUE", p.Name)
			}
		}
	}
	for _, s := range c.plan.slots[:len(parameters)] {
		c.compilePart(s)
		if s.source == constant {
			c.compileConstant(s)
		}
	}
}

func (c *compiler) addSlot(name string, p *cards.Parameter) *slot {
	s := &slot{name: name, index: len(c.plan.slots), param: p, kind: p.Kind(), required: p.IsRequired(), fallback: p.Default()}
	c.plan.slots = append(c.plan.slots, s)
	c.slots[name] = s
	return s
}

// slot returns what a placeholder names, or nil after a fault.
func (c *compiler) slot(name string, at document.Position) *slot {
	s := c.slots[name]
	if s == nil && (c.env.IsVariable(name) || slices.Contains(c.tool.Card.StartVariables, name)) {
		s = c.addSlot(name, &cards.Parameter{Name: name})
		s.source = variable
		s.suspect(c.ofName(name))
	}
	if declared := c.tool.Route.Node.Field("parameters"); s != nil || declared != nil && declared.Kind == document.Map { // that fault is reported
		return s
	}
	var names []string
	for _, known := range c.plan.slots {
		names = append(names, known.name)
	}
	if meant := document.Suggest(name, names); meant != "" {
		c.slots[meant].placed = true // one typo gives one fault
		c.report.Fault(at, "{{%s}} is neither a parameter nor a variable; did you mean {{%s}}?", name, meant)
	} else {
		c.report.Fault(at, "{{%s}} is neither a parameter nor a variable; declare it under parameters, give --var %[1]s=VALUE, or write ${%[1]s} for the environment", name)
	}
	return nil
}

// text compiles a template that stands at one place in the card.
func (c *compiler) text(source string, at document.Position) text {
	parts, err := template.Parse(source)
	if err != nil {
		c.report.Fault(at, "%v", err)
	}
	return c.resolve(parts, at)
}

func (c *compiler) resolve(parts []template.Part, at document.Position) text {
	t := make(text, 0, len(parts))
	for _, part := range parts {
		switch part.Kind {
		case template.Literal:
			t = append(t, piece{text: part.Text, secret: c.collectShapes(part.Text)})
		case template.Placeholder:
			if s := c.slot(part.Text, at); s != nil {
				s.placed = true
				t = append(t, piece{slot: s})
			}
		default:
			t = append(t, c.reference(part, at))
		}
	}
	return t.withQuotes()
}

// placeParameters sends on its way each parameter that no placeholder has named.
func (c *compiler) placeParameters(body *bodyDraft) {
	headerNames := map[string]bool{}
	for _, s := range c.plan.slots[:len(c.tool.Route.Parameters)] {
		p := s.param
		at := p.At("name")
		own := text{{slot: s}}
		s.isSent = s.placed || p.In != cards.InNone
		switch {
		case p.Faulty || p.Name == "" || len(c.tool.Route.Steps) > 0:
		case p.In == cards.InBody && !body.hasTemplate:
			body.add(s)
		case s.placed || p.In == cards.InNone:
		case p.In == cards.InPath:
			c.report.Fault(p.At("in"), "path parameter %q does not appear in the path; write {{%[1]s}} there", p.Name)
		case p.In == cards.InQuery:
			c.plan.target.query = append(c.plan.target.query, c.entry(literal(p.WireName()), own, at))
		case p.In == cards.InCookie:
			c.plan.cookies = append(c.plan.cookies, entry{name: literal(p.WireName()), value: c.under(credential.OfCookie(p.WireName()), own), at: at})
		case p.In == cards.InHeader:
			name := strings.ToLower(p.WireName())
			if headerNames[name] {
				c.reportTwice(at, "header", p.WireName())
			}
			headerNames[name] = true
			c.addHeader(p.WireName(), own, at)
		default:
			body.add(s)
		}
	}
}

func (c *compiler) reportTwice(at document.Position, place, name string) {
	c.report.Fault(at, "duplicate %s parameter %q: the name is sent twice; remove one, or give it another key", place, name)
}
