package draft

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/hookcard/hookcard/cards"
)

// Unset stands for a credential that the source leaves empty. It differs by server, so that each gets a variable of its own.
func (r *Route) Unset() string { return "unset-" + url.QueryEscape(r.BaseURL) }

// Secret returns the template for a field of auth: the variables of marked text, or a new one in place of a literal or of nothing.
func (r *Route) Secret(name, marked, purpose string) string {
	return r.Template(r.concealWhole(name, cmp.Or(marked, r.Unset()), purpose))
}

// SetBasic sets Basic authentication from a marked user:password. Either half may be an API key, so neither is written.
func (r *Route) SetBasic(marked string) {
	user, password, hasPassword := strings.Cut(marked, ":")
	if user+password == "" {
		return
	}
	if !IsMarked(user) && user != "" {
		suffix := "username"
		if hasPassword && password == "" {
			suffix = "api_key"
		}
		user = r.Own(suffix, user, "the user for Basic authentication")
	}
	const purpose = "the password for Basic authentication"
	password = r.concealWhole("password", password, purpose)
	if !hasPassword { // curl would ask for it
		password = r.Own("password", "", purpose)
	}
	r.Auth = cards.Auth{Type: cards.AuthBasic, Username: r.Template(user), Password: r.Template(password)}
}

func (r *Route) setAuthorization(marked string) {
	scheme, token, _ := strings.Cut(marked, " ")
	const longestScheme = 20
	isScheme := token != "" && len(scheme) <= longestScheme && !strings.ContainsFunc(scheme, func(c rune) bool { return !isWordCharacter(c) })
	if !isScheme && !strings.EqualFold(marked, "Bearer") {
		scheme = ""
		token = marked
	}
	purpose := "the whole Authorization header"
	if scheme != "" {
		purpose = fmt.Sprintf("what follows %q in the Authorization header", scheme)
	}
	r.SetAuthorization(scheme, r.concealWhole("token", cmp.Or(strings.TrimSpace(token), r.Unset()), purpose))
}

// SetAuthorization sets the Authorization header to a scheme, which may be empty, and a marked credential.
func (r *Route) SetAuthorization(scheme, marked string) {
	if strings.EqualFold(scheme, "Bearer") {
		r.Auth = cards.Auth{Type: cards.AuthBearer, Token: r.Template(marked)}
		return
	}
	value := r.Template(strings.TrimSpace(scheme + " " + marked))
	r.Auth = cards.Auth{Type: cards.AuthCustomHeader, CustomHeaderName: "Authorization", CustomHeaderValue: value}
}

// AWS is what a source says of signing with AWS Signature Version 4, as marked text.
type AWS struct{ Region, Service, AccessKey, SecretKey, SessionToken string }

// SetAWS signs requests, with a variable for each key that is not one already.
func (r *Route) SetAWS(aws AWS) error {
	if aws.Region == "" || aws.Service == "" {
		return errors.New("AWS signing needs a region and a service; write them, as in aws:amz:eu-west-1:s3")
	}
	r.Auth = cards.Auth{
		Type:      cards.AuthAWSSigV4,
		Region:    r.Template(aws.Region),
		Service:   r.Template(aws.Service),
		AccessKey: r.Secret("access_key", aws.AccessKey, "the AWS access key's id"),
		SecretKey: r.Secret("secret_key", aws.SecretKey, "the AWS secret access key"),
	}
	if aws.SessionToken != "" {
		r.Auth.SessionToken = r.Secret("session_token", aws.SessionToken, "the AWS session token")
	}
	return nil
}

// IsAWSSigningHeader reports whether signing sets a header afresh for each request.
func IsAWSSigningHeader(name string) bool {
	return strings.EqualFold(name, "X-Amz-Date") || strings.EqualFold(name, "X-Amz-Content-Sha256")
}
