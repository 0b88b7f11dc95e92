package curl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
)

// option is one of curl's, by its long name. A URL is the option "url".
type option struct {
	name string
	word
}

// shortOptions are those that matter or take a value. Any other letter is a switch that does not change the request.
const shortOptions = "A:user-agent b:cookie c:cookie-jar C:continue-at d:data D:dump-header e:referer E:cert F:form G:get H:header I:head " +
	"k:insecure K:config L:location m:max-time n:netrc o:output P:ftp-port Q:quote r:range t:telnet-option T:upload-file u:user " +
	"U:proxy-user w:write-out x:proxy X:request y:speed-time Y:speed-limit z:time-cond ::next"

const optionsWithValue = "abstract-unix-socket alt-svc aws-sigv4 cacert capath cert cert-type ciphers config connect-timeout connect-to continue-at " +
	"cookie cookie-jar create-file-mode crlfile curves data data-ascii data-binary data-raw data-urlencode delegation dns-interface " +
	"dns-ipv4-addr dns-ipv6-addr dns-servers doh-url dump-header engine etag-compare etag-save expect100-timeout form form-string ftp-port " +
	"happy-eyeballs-timeout-ms header hsts interface json keepalive-time key key-type krb libcurl limit-rate local-port login-options " +
	"max-filesize max-redirs max-time netrc-file noproxy oauth2-bearer output output-dir parallel-max pass pinnedpubkey preproxy proto " +
	"proto-default proto-redir proxy proxy-cacert proxy-capath proxy-cert proxy-cert-type proxy-ciphers proxy-header proxy-key proxy-key-type " +
	"proxy-pass proxy-user quote range rate referer request request-target resolve retry retry-delay retry-max-time service-name socks4 " +
	"socks4a socks5 socks5-hostname speed-limit speed-time stderr telnet-option time-cond tls-max tls13-ciphers trace trace-ascii " +
	"unix-socket upload-file url url-query user user-agent variable write-out"

func takesValue(name string) bool { return slices.Contains(strings.Fields(optionsWithValue), name) }

func longName(letter rune) string {
	for entry := range strings.FieldsSeq(shortOptions) {
		if rune(entry[0]) == letter {
			return entry[2:]
		}
	}
	return ""
}

// parseOptions reads arguments as curl does: -sSL is three switches, and -XPOST has its value attached.
func parseOptions(words []word) (options []option, err error) {
	for i := 0; i < len(words); i++ {
		current := words[i]
		var name, attached string
		var hasValue bool
		switch {
		case strings.TrimSpace(current.text) == "": // a continuation that was pasted on one line
			continue
		case strings.HasPrefix(current.text, "--"):
			name, attached, hasValue = strings.Cut(current.text[2:], "=")
		case strings.HasPrefix(current.text, "-"):
			for at, letter := range current.text[1:] {
				name = longName(letter)
				if takesValue(name) {
					attached = current.text[at+2:]
					hasValue = attached != ""
					break
				}
				options = append(options, option{name, current})
				name = ""
			}
		default:
			options = append(options, option{"url", current})
			continue
		}
		switch {
		case hasValue || !takesValue(name):
			options = append(options, option{name, word{attached, current.at}})
		case i+1 < len(words):
			i++
			options = append(options, option{name, words[i]})
		default:
			return nil, current.problem("--%s has no value; add one", name)
		}
	}
	return options, nil
}

func (w word) problem(format string, args ...any) error {
	return document.Problem{Position: w.at, Message: fmt.Sprintf(format, args...)}
}
