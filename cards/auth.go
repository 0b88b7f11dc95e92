package cards

import "github.com/hookcard/hookcard/cards/document"

// The values of Auth.Type.
const (
	AuthNone              = "none"
	AuthBearer            = "bearer"
	AuthAPIKey            = "api_key"
	AuthBasic             = "basic"
	AuthCustomHeader      = "custom_header"
	AuthClientCredentials = "oauth2_client_credentials"
	AuthJWT               = "oauth2_jwt"
	AuthRefreshToken      = "oauth2_refresh_token"
	AuthOAuth2Login       = "oauth2_login"
	AuthLogin             = "login"
	AuthAWSSigV4          = "aws_sigv4"
)

// Auth is how requests are authenticated. Fields tagged secret are credentials.
type Auth struct {
	document.Origin
	Type              string         `key:"type" enum:"none,bearer,api_key,basic,custom_header,oauth2_client_credentials,oauth2_jwt,oauth2_refresh_token,oauth2_login,login,aws_sigv4" doc:"The scheme, which decides the other fields."`
	Token             string         `key:"token" secret:"" doc:"bearer: the token. login: a jq program that finds it in the reply; without one, the session is the cookies."`
	APIKey            string         `key:"apiKey" like:"key,value" secret:"" doc:"api_key: the key."`
	APIKeyName        string         `key:"apiKeyName" like:"name,headername" doc:"api_key: the name of its header or query entry."`
	APIKeyLocation    string         `key:"apiKeyLocation" like:"in,location" enum:"header,query" doc:"api_key: where it goes. Default header."`
	Username          string         `key:"username" doc:"basic: the user."`
	Password          string         `key:"password" secret:"" doc:"basic: the password."`
	CustomHeaderName  string         `key:"customHeaderName" doc:"custom_header: the header's name."`
	CustomHeaderValue string         `key:"customHeaderValue" secret:"" doc:"custom_header: its whole value."`
	TokenURL          string         `key:"tokenUrl" doc:"OAuth2: the token endpoint."`
	ClientID          string         `key:"clientId" doc:"OAuth2: the client."`
	ClientSecret      string         `key:"clientSecret" secret:"" doc:"OAuth2: the client's secret."`
	RefreshToken      string         `key:"refreshToken" secret:"" doc:"oauth2_refresh_token: the first refresh token. Later ones are saved in the state folder."`
	Scopes            []string       `key:"scopes" doc:"OAuth2: the scopes to ask for."`
	Params            document.Pairs `key:"params" doc:"OAuth2: further fields of the token request, such as audience. oauth2_login: of the sign-in request."`
	Issuer            string         `key:"issuer" doc:"oauth2_login: the provider, whose endpoints are then looked up. oauth2_jwt: the iss claim."`
	Subject           string         `key:"subject" doc:"oauth2_jwt: the sub claim. Default: the issuer."`
	Audience          string         `key:"audience" doc:"oauth2_jwt: the aud claim. Default: tokenUrl."`
	PrivateKey        string         `key:"privateKey" secret:"" doc:"oauth2_jwt: the RSA key, in PEM."`
	KeyID             string         `key:"keyId" doc:"oauth2_jwt: the kid header."`
	ServiceAccount    string         `key:"serviceAccount" secret:"" doc:"oauth2_jwt: a Google service account's JSON key, in place of the other fields."`
	AuthURL           string         `key:"authUrl" like:"authorizationurl" doc:"oauth2_login: where the person signs in, when there is no issuer."`
	DeviceURL         string         `key:"deviceUrl" doc:"oauth2_login: the device authorization endpoint, for login --device."`
	RedirectURL       string         `key:"redirectUrl" like:"redirecturi,callbackurl" doc:"oauth2_login: the loopback address that the provider knows. Default: http://127.0.0.1/callback, on any free port."`
	Route             string         `key:"route" doc:"login: the route of this card that signs in."`
	ExpiresIn         string         `key:"expiresIn" doc:"login: a jq program that gives the seconds for which the token or session lasts."`
	Header            string         `key:"header" doc:"login: the header that carries the token. Default Authorization."`
	Prefix            *string        `key:"prefix" doc:"login: what stands before the token. Default: Bearer and a space."`
	RenewOn           []int          `key:"renewOn" min:"300" max:"599" doc:"The statuses after which a token or session is renewed, and the request is sent once more. Default 401."`
	Region            string         `key:"region" doc:"aws_sigv4: the region, such as eu-west-1."`
	Service           string         `key:"service" doc:"aws_sigv4: the service, such as s3."`
	AccessKey         string         `key:"accessKey" secret:"" doc:"aws_sigv4: the access key's id."`
	SecretKey         string         `key:"secretKey" secret:"" doc:"aws_sigv4: the secret access key."`
	SessionToken      string         `key:"sessionToken" secret:"" doc:"aws_sigv4: the session token of temporary keys."`

	loginRoute *Route // remembered by Card.LoginRoute
}

// TLS says whom to trust, and who calls. Its files hold PEM, and are relative to the card.
type TLS struct {
	document.Origin
	CAFile      string `key:"caFile" doc:"Certificates to trust for this API."`
	CertFile    string `key:"certFile" doc:"The client certificate, for mutual TLS."`
	KeyFile     string `key:"keyFile" doc:"The client certificate's key."`
	Fingerprint string `key:"fingerprint" doc:"The SHA-256 of the one certificate to accept, whatever name it holds."`
}

// Signing lets the endpoint verify who calls.
type Signing struct {
	document.Origin
	Secret string `key:"secret" required:"" secret:"" doc:"The shared secret: whsec_ and base64."`
}

// LoginRoute returns the route that auth of type login names, or nil. Call it only while the card is being loaded.
func (c *Card) LoginRoute() *Route {
	auth := &c.Config.Auth
	if auth.Type == AuthLogin && auth.loginRoute == nil {
		auth.loginRoute = c.Route(auth.Route)
	}
	return auth.loginRoute
}

// neededFields returns the keys that the type cannot do without.
func (a *Auth) neededFields() []string {
	switch {
	case a.Type == AuthJWT && a.ServiceAccount != "", a.Type == AuthBasic && a.Password != "":
		return nil
	case a.Type == AuthOAuth2Login && a.Issuer == "" && a.AuthURL+a.DeviceURL+a.TokenURL == "":
		return []string{"clientId", "issuer"}
	case a.Type == AuthOAuth2Login && a.Issuer == "" && a.DeviceURL == "":
		return []string{"clientId", "authUrl", "tokenUrl"}
	case a.Type == AuthOAuth2Login && a.Issuer == "":
		return []string{"clientId", "tokenUrl"}
	}
	return map[string][]string{
		AuthBearer:            {"token"},
		AuthAPIKey:            {"apiKey", "apiKeyName"},
		AuthBasic:             {"username"},
		AuthCustomHeader:      {"customHeaderName", "customHeaderValue"},
		AuthClientCredentials: {"tokenUrl", "clientId", "clientSecret"},
		AuthJWT:               {"tokenUrl", "issuer", "privateKey"},
		AuthRefreshToken:      {"tokenUrl", "clientId", "refreshToken"},
		AuthOAuth2Login:       {"clientId"},
		AuthLogin:             {"route"},
		AuthAWSSigV4:          {"region", "service", "accessKey", "secretKey"},
	}[a.Type]
}

func (a *Auth) check(report *document.Report) {
	switch {
	case a.Faulty:
		return
	case a.Type == AuthNone && a.Token+a.APIKey+a.Password+a.CustomHeaderValue != "":
		report.Warn(a.At("type"), "auth has a credential, but type none sends nothing; name the type, or remove the credential")
	case a.Type == "" && a.Node != nil && len(a.Node.Children) > 0:
		report.Fault(a.At("type"), "auth has no type, so nothing would be sent; add one, such as type: bearer")
	}
	for _, field := range a.neededFields() {
		if a.Node.Field(field).String() == "" {
			report.Fault(a.At(field), "auth of type %s needs %s; add it", a.Type, field)
		}
	}
	if a.Type != AuthLogin && (a.Header != "" || a.Prefix != nil) {
		report.Fault(a.At("header"), "header and prefix belong to auth of type login; for a fixed credential, use type api_key with apiKeyName, or custom_header")
	}
	// Decoding takes "" for a field that was left blank, but here it is a value.
	if prefix := a.Node.Field("prefix"); a.Type == AuthLogin && prefix != nil && prefix.Kind == document.String {
		a.Prefix = new(prefix.Text)
	}
}
