// Runs a real OpenID provider for signin_test.go. Any name and password sign in, and all its state is in memory.
// usage: node provider.ts HOST:PORT
import Provider from "oidc-provider";

const issuer = new URL(`http://${process.argv[2]}`);

const provider = new Provider(issuer.origin, {
  clients: [
    {
      client_id: "app",
      application_type: "native",
      token_endpoint_auth_method: "none",
      grant_types: ["authorization_code", "refresh_token", "urn:ietf:params:oauth:grant-type:device_code"],
      redirect_uris: ["http://127.0.0.1/callback"],
    },
  ],
  features: {
    deviceFlow: { enabled: true },
    // A client that names a resource, as MCP clients do, gets a JWT with that audience.
    resourceIndicators: {
      getResourceServerInfo: (_context, audience) => ({ audience, scope: "tools", accessTokenFormat: "jwt" }),
    },
  },
});

// Every access token is said to have expired, so that each call spends a refresh token.
// The provider rotates those, and revokes the whole grant when it sees a spent one again.
provider.use(async (context, next) => {
  await next();
  const answer = context.body as { refresh_token?: string; expires_in?: number } | undefined;
  if (context.path === "/token" && answer?.refresh_token) {
    answer.expires_in = -1;
  }
});

provider.listen(Number(issuer.port), issuer.hostname);
