package result

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/format"
	"github.com/hookcard/hookcard/exec/jq"
	"github.com/hookcard/hookcard/exec/rawjson"
	"github.com/hookcard/hookcard/exec/wire"
)

// Value is what a tool gives, whole and free of credentials.
type Value struct {
	format.Content
	Status int
	Header http.Header // not redacted

	// More says that the content is one page of a longer list.
	More string
	// Paged is set when the route is known to have pages.
	Paged bool
	// Note is anything else that the model should know.
	Note  string
	hints []string
}

// JSONValue returns a Value of compact JSON.
func JSONValue(json []byte) Value {
	return Value{Content: format.Content{Kind: format.JSON, Data: json}, Status: http.StatusOK}
}

// TextValue returns a Value of text.
func TextValue(text string) Value {
	return Value{Content: format.Content{Kind: format.Text, Data: []byte(text)}, Status: http.StatusOK}
}

// AddNote adds a sentence to the note.
func (v *Value) AddNote(note string) { v.Note = joinSentences(v.Note, note) }

// JSON returns the content as a program gets it: text as a string, and no body as null.
func (v *Value) JSON() []byte {
	switch v.Kind {
	case format.JSON:
		return v.Data
	case format.Empty:
		return []byte("null")
	case format.Text:
		return rawjson.Quote(v.Data)
	default:
		return rawjson.Quote(fmt.Appendf(nil, "(%s)", v.Summary()))
	}
}

// Env is what reading and presenting need to know of the call.
type Env struct {
	Redactor *wire.Redactor
	// Owner, Now and Variables are for the card's programs.
	Owner     string
	Now       time.Time
	Variables []jq.Variable
}

// Input returns what a program of the call runs on.
func (e *Env) Input(json []byte) jq.Input {
	return jq.Input{JSON: json, Owner: e.Owner, Now: e.Now, Variables: e.Variables}
}

// Read returns the value of a reply by which the API says yes. With asValue, a program will read it,
// so XML, CSV and the like become JSON. The value may share reply.Body.
func (p *Plan) Read(ctx context.Context, reply wire.Reply, env Env, asValue bool) (Value, *Failure) {
	if reply.Status/100 != 2 {
		return Value{}, p.refusal(reply, env)
	}
	value := Value{Status: reply.Status, Header: reply.Header}
	var err error
	value.Content, err = p.Decode(reply, env.Redactor, asValue || p.errorWhen != "" || p.Reduces())
	if reply.TooLarge || errors.Is(err, format.ErrTooLarge) {
		if reply.TooLarge {
			err = fmt.Errorf("it is over %d bytes (maxResponseBytes)", p.maxBytes)
		}
		failure := p.unreadable(value, env, "response too large", err)
		failure.Kind = wire.OverLimit
		return Value{}, failure.withHint("maxResponseBytes")
	}
	if err != nil {
		return Value{}, p.unreadable(value, env, "unreadable response", err).withHint("responseType")
	}
	refused, failure := p.Judge(ctx, value, env)
	if refused {
		failure = p.refusal(reply, env)
	}
	return value, failure
}

// Decode returns a reply's content as the route's responseType says. With a nil redactor, credentials stay in it.
func (p *Plan) Decode(reply wire.Reply, redactor *wire.Redactor, asValue bool) (format.Content, error) {
	return format.Decode(reply, format.Options{ResponseType: p.responseType, AsValue: asValue, Limit: p.maxBytes, Redactor: redactor})
}

// Judge reports whether errorWhen holds of a value.
func (p *Plan) Judge(ctx context.Context, value Value, env Env) (refused bool, _ *Failure) {
	var err error
	switch {
	case p.errorWhen == "":
	case value.Kind == format.JSON:
		refused, err = p.errorWhen.Holds(ctx, env.Input(value.Data))
	case value.Kind == format.Text && cards.IsTextResponse(p.responseType):
		refused, err = p.holdsOfText(ctx, value, env)
	case value.Kind == format.Text && p.responseType == "" && bytes.Contains(value.Data, []byte(`{"`)):
		err = errors.New("the reply holds JSON, but is not valid JSON")
	case value.Kind == format.Text && p.isWrite:
		err = p.checkSilenceIsSuccess(ctx, env)
	}
	if err != nil {
		return false, p.unreadable(value, env, "errorWhen failed", err).withHint("errorWhen")
	}
	return refused, nil
}

// holdsOfText gives errorWhen a string. One that cannot read it gets the JSON, if the API has answered in that for once.
func (p *Plan) holdsOfText(ctx context.Context, value Value, env Env) (bool, error) {
	holds, err := p.strictErrorWhen.Holds(ctx, env.Input(value.JSON()))
	if err == nil {
		return holds, nil
	}
	json, isJSON := rawjson.Compact(value.Data)
	if !isJSON {
		json = value.JSON()
	}
	return p.errorWhen.Holds(ctx, env.Input(json))
}

// JudgeText follows a Judge that was given text as a string. It fails if a write's errorWhen reads only objects and waits for a yes.
func (p *Plan) JudgeText(ctx context.Context, value Value, env Env) *Failure {
	if !p.isWrite || p.errorWhen == "" || value.Kind != format.Text {
		return nil
	}
	if _, err := p.strictErrorWhen.Holds(ctx, env.Input(value.JSON())); err == nil {
		return nil
	}
	if err := p.checkSilenceIsSuccess(ctx, env); err != nil {
		return p.unreadable(value, env, "errorWhen failed", err).withHint("errorWhen")
	}
	return nil
}

// checkSilenceIsSuccess fails for a condition such as .ok != true, which waits for a yes that a sign-in page does not give.
func (p *Plan) checkSilenceIsSuccess(ctx context.Context, env Env) error {
	needsYes, err := p.errorWhen.Holds(ctx, env.Input([]byte("{}")))
	if needsYes || err != nil {
		return cmp.Or(ctx.Err(), errors.New("the reply is text, not the JSON that would show success"))
	}
	return nil
}

// Reduce applies transform and then responseMapping. What a transform cannot read, it does not let pass.
func (p *Plan) Reduce(ctx context.Context, value Value, env Env) (Value, *Failure) {
	if p.transform != "" && value.Kind != format.Empty {
		output, err := p.runTransform(ctx, value, env)
		if err != nil {
			return Value{}, p.Unusable(value, env, "transform failed", err).withHint("transform")
		}
		value.Content = format.Content{Kind: format.JSON, Data: output}
	}
	if len(p.mapping) == 0 || value.Kind != format.JSON {
		return value, nil
	}
	mapped, fits, err := p.mapping.apply(value.Data)
	switch {
	case err != nil:
		return Value{}, p.Unusable(value, env, "responseMapping failed", err).withHint("responseMapping")
	case fits:
		value.Data = mapped
	default: // a wrong mapping must not hide the data
		value.hints = append(value.hints, "responseMapping")
	}
	return value, nil
}

// Streams reports whether Reduce gives an output for each item of a reply, so that one item does not come as a list.
func (p *Plan) Streams() bool { return len(p.mapping) == 0 && p.transform.Iterates() }

func (p *Plan) runTransform(ctx context.Context, value Value, env Env) ([]byte, error) {
	if value.Kind != format.JSON && !cards.IsTextResponse(p.responseType) {
		return nil, errors.New("the reply is not JSON, nor another format that it can read")
	}
	output, err := p.transform.Run(ctx, env.Input(value.JSON()))
	if err != nil {
		return nil, err
	}
	if len(output) > max(p.maxBytes, 2*len(value.Data), p.jsonChars) {
		return nil, fmt.Errorf("its output is over %d bytes (maxResponseBytes)", p.maxBytes)
	}
	return env.Redactor.Redact(output), nil // it may have decoded a credential, or joined one up
}

// Body returns a reply's body for a person to read: redacted, and as UTF-8 unless it is binary.
func Body(reply wire.Reply, redactor *wire.Redactor) []byte {
	content, _ := format.Decode(reply, format.Options{AsSent: true, Redactor: redactor})
	return content.Data
}
