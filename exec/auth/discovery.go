package auth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/hookcard/hookcard/exec/wire"
)

// endpoints is the part of a provider's metadata that a login needs.
type endpoints struct {
	Issuer        string `json:"issuer"`
	Authorization string `json:"authorization_endpoint"`
	Token         string `json:"token_endpoint"`
	Device        string `json:"device_authorization_endpoint"`
}

// findEndpoints returns the card's endpoints, and the issuer's where the card is silent.
func (a *account) findEndpoints(ctx context.Context, client Client) (*endpoints, error) {
	if a.endpoints != nil {
		return a.endpoints, nil
	}
	var found endpoints
	if issuer := a.values.Value("issuer"); issuer != "" {
		var err error
		found, err = discover(ctx, client, issuer)
		if err != nil {
			return nil, err
		}
	}
	found.Authorization = cmp.Or(a.values.Value("authUrl"), found.Authorization)
	found.Token = cmp.Or(a.values.Value("tokenUrl"), found.Token)
	found.Device = cmp.Or(a.values.Value("deviceUrl"), found.Device)
	a.endpoints = &found
	return a.endpoints, nil
}

// discover reads an issuer's metadata, where OpenID Connect Discovery or RFC 8414 puts it.
func discover(ctx context.Context, client Client, issuer string) (endpoints, error) {
	issuer = strings.TrimSuffix(issuer, "/")
	address, err := url.Parse(issuer)
	if err != nil {
		return endpoints{}, errors.New("auth.issuer is not a URL")
	}
	var status int
	for _, path := range []string{address.Path + "/.well-known/openid-configuration", "/.well-known/oauth-authorization-server" + address.Path} {
		req := &wire.Request{Method: http.MethodGet, URL: url.URL{Scheme: address.Scheme, Host: address.Host, Path: path}, Header: http.Header{}}
		reply, err := client.SendToProvider(ctx, req)
		if err != nil {
			return endpoints{}, err
		}
		status = max(status, reply.Status)
		var found endpoints
		if reply.Status != http.StatusOK || json.Unmarshal(reply.Body, &found) != nil || found.Token == "" {
			continue
		}
		if strings.TrimSuffix(found.Issuer, "/") != issuer { // RFC 8414, section 3.3
			return endpoints{}, fmt.Errorf("the metadata of %s is for the issuer %.200q; write that as auth.issuer, or give authUrl and tokenUrl instead", address.Host, found.Issuer)
		}
		return found, nil
	}
	if status >= http.StatusInternalServerError {
		return endpoints{}, &denial{host: address.Host, status: status}
	}
	return endpoints{}, fmt.Errorf("%s has no OpenID or OAuth metadata for this issuer (HTTP %d); check auth.issuer, or give authUrl and tokenUrl instead", address.Host, status)
}
