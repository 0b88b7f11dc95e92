package wire

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/internal/property"
)

func TestRedact(t *testing.T) {
	const key = `k3y/é +&"😀=`
	for _, c := range []struct {
		name       string
		secret     Secret
		text, want string
	}{
		{"plain, twice", key, "a " + key + key, "a [redacted][redacted]"},
		{"query", key, "?k=" + url.QueryEscape(key) + "&n=1", "?k=[redacted]&n=1"},
		{"path, lower-case hex", key, strings.ToLower(url.PathEscape(key)), "[redacted]"},
		{"URL in a URL", key, url.QueryEscape(url.QueryEscape("a/b=c/d=e")) + url.QueryEscape(url.PathEscape(key)), "a%252Fb%253Dc%252Fd%253De[redacted]"},
		{"form in a URL", "open sesame", "next=open%2Bsesame", "next=[redacted]"},
		{"JSON", key, `{"k":"k3y\/\u00E9 \u002b\u0026\"\ud83d\ude00="}`, `{"k":"[redacted]"}`},
		{"JSON in JSON", "abc/def\"gh", `"{\"k\":\"abc\\\/def\\\"gh\"}"`, `"{\"k\":\"[redacted]\"}"`},
		{"URL in JSON", "abc/defgh", `"abc\u0025\u0032Fdefgh"`, `"[redacted]"`},
		{"HTML", `a&b/c'd<efg`, "<p>a&amp;b&#x2F;c&#39;d&lt;efg</p>", "<p>[redacted]</p>"},
		{"CSV", `ab"cdefgh"i`, `id,"ab""cdefgh""i"`, `id,"[redacted]"`},
		{"CSV in JSON", `ab"cdefgh`, `["ab\"\"cdefgh"]`, `["[redacted]"]`},
		{"SQL", "it's-a-secret", "key = 'it''s-a-secret'", "key = '[redacted]'"},
		{"Latin-1 in a URL", "contraseña", "contrase%F1a", "[redacted]"},
		{"a secret that looks escaped", `50%25\n\off`, `50%2525%5Cn\\off`, "[redacted]"},
		{"a secret that came encoded", "s%3Aab%2Bcd%3D%3D", "s:ab+cd== s%3Aab%2Bcd%3D%3D", "[redacted] [redacted]"},
		{"lines of a key", "AAAA\nBBBB\n", `["AAAA\nBBBB"]`, `["[redacted]"]`},
		{"a number", "12345678", `{"pin": 12345678, "n": [-9912345678.5]}`, `{"pin": "[redacted]", "n": ["[redacted]"]}`},
		{"starting inside an escape", "nabcdefgh", `["x\nabcdefgh"]`, `["x[redacted]"]`},
		{"ending inside an escape", `abcdefgh\`, `["abcdefgh\"x"]`, `["[redacted]x"]`},
		{"across values", `{"a":"bcdef"}`, `[{"a":"bcdef"},1]`, `[{"[redacted]":"[redacted]"},1]`},
		{"a near miss", "abc/defgh", `abc%2Fdefg abc%2Edefgh \u12 %2 &; \`, `abc%2Fdefg abc%2Edefgh \u12 %2 &; \`},
		{"too short", "1234567", "1234567", "1234567"},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := []byte(c.text)
			if got := (*Redactor)(nil).With(c.secret).Redact(text); string(got) != c.want || string(text) != c.text {
				t.Errorf("got %s, want %s; the input is now %s", got, c.want, text)
			}
		})
	}
}

func TestOverlappingSecretsLeaveNoPart(t *testing.T) {
	r := (*Redactor)(nil).With("abcdefgh", "efghijklmn", "Bearer abcdefgh")
	if got := r.Redact([]byte("Bearer abcdefghijklmn.")); string(got) != "[redacted]." {
		t.Errorf("got %s", got)
	}
}

func TestWithLeavesItsReceiverAlone(t *testing.T) {
	shared := (*Redactor)(nil).With("shared-01", "shared-02", "shared-03")
	first, second := shared.With("tenant-01"), shared.With("tenant-02")
	for r, want := range map[*Redactor]string{shared: "tenant-01 tenant-02", first: "[redacted] tenant-02", second: "tenant-01 [redacted]"} {
		if got := r.Redact([]byte("tenant-01 tenant-02")); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// manyCards knows the tokens of 200 cards.
var manyCards = sync.OnceValue(func() *Redactor {
	var tokens []Secret
	for i := range 200 {
		tokens = append(tokens, cardToken(i))
	}
	return (*Redactor)(nil).With(tokens...)
})

func cardToken(i int) Secret {
	sum := sha256.Sum256([]byte{byte(i)})
	return Secret([]string{"tok_", "sk_live_", ""}[i%3] + base64.StdEncoding.EncodeToString(sum[:18]))
}

func TestEachOfManySecretsIsFoundAtAnyOffset(t *testing.T) {
	for i := range 200 {
		before, token := strings.Repeat(".", i%11), string(cardToken(i))
		text := before + token + " " + token[:len(token)-1] + " " + url.QueryEscape(token)
		if got := manyCards().Redact([]byte(text)); string(got) != before+"[redacted] "+token[:len(token)-1]+" [redacted]" {
			t.Errorf("%s became %s", text, got)
		}
	}
}

// Short secrets from two letters overlap, and start one another.
func TestNoSecretOfASetIsLeft(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		secrets := rapid.SliceOfN(rapid.StringMatching(`[xy]{8,10}`), 1, 40).Draw(t, "secrets")
		text := rapid.StringMatching(`[xy]{0,40}`).Draw(t, "text")
		var r *Redactor
		for _, secret := range secrets {
			r = r.With(Secret(secret))
		}
		holdsOne := func(text string) bool {
			return slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(text, secret) })
		}
		if got := string(r.Redact([]byte(text))); holdsOne(got) || !holdsOne(text) && got != text {
			t.Fatalf("%s became %s", text, got)
		}
	})
}

// echoIsRedacted spells each character of a secret its own way, inside a JSON string.
func echoIsRedacted(t *rapid.T) {
	secret := "k" + rapid.StringOfN(rapid.RuneFrom([]rune("ab1u5%\\/\"+ &\né😀")), 7, 30, -1).Draw(t, "secret") + "z"
	var echo strings.Builder
	for _, char := range secret {
		switch rapid.IntRange(0, 3).Draw(t, "spelling") {
		case 0:
			quoted, _ := json.Marshal(string(char))
			echo.Write(quoted[1 : len(quoted)-1])
		case 1:
			echo.WriteString(url.QueryEscape(string(char)))
		case 2:
			for _, b := range []byte(string(char)) {
				fmt.Fprintf(&echo, "%%%02x", b)
			}
		default:
			for _, unit := range utf16.Encode([]rune{char}) {
				fmt.Fprintf(&echo, `\u%04X`, unit)
			}
		}
	}
	got := manyCards().With(Secret(secret)).Redact([]byte(`{"echo":"<` + echo.String() + `>"}`))
	if string(got) != `{"echo":"<[redacted]>"}` {
		t.Fatalf("%s became %s", echo.String(), got)
	}
}

func TestAnyMixOfEscapesIsRedacted(t *testing.T) { property.Check(t, echoIsRedacted) }

func FuzzRedact(f *testing.F) {
	f.Add(`{"a":"x\n12345678","b":12345678}`, "12345678")
	f.Add(`%25%2\u0025&#x2f;\\\\\ud83d`, `%\/%\/%\/`)
	f.Fuzz(func(t *testing.T, text, secret string) {
		got := (*Redactor)(nil).With(Secret(secret)).Redact([]byte(text))
		if json.Valid([]byte(text)) && !json.Valid(got) {
			t.Errorf("%s is no longer JSON", got)
		}
		// Punctuation and the marker's own letters stay, so only a secret without them must be gone.
		if len(secret) >= MinSecretLength && strings.Trim(secret, "0123456789") == "" && bytes.Contains(got, []byte(secret)) {
			t.Errorf("%s still holds the secret", got)
		}
	})
}

func BenchmarkRedact(b *testing.B) {
	rows := map[string]string{"plain": `{"id":"row-0001-ok","product":"Fountain pen"},`, "escapes": `{"text":"a \"b\"\n100% & more","u":"/a%2Fb"},`}
	for cards, r := range map[int]*Redactor{1: (*Redactor)(nil).With("tok_9f8e7d6c5b4a3f2e1d0c"), 200: manyCards()} {
		for name, row := range rows {
			text := bytes.Repeat([]byte(row), 100_000/len(row))
			b.Run(fmt.Sprint(name, "/", cards), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					r.Redact(text)
				}
			})
		}
	}
}

func BenchmarkWith(b *testing.B) {
	for b.Loop() {
		manyCards().With("tenant_9f8e7d6c5b4a3f2e")
	}
}
