name: Stored
config:
  baseUrl: http://127.0.0.1:27611
  auth:
    type: oauth2_refresh_token
    tokenUrl: http://127.0.0.1:27611/token
    clientId: app
    clientSecret: the-client-secret
    refreshToken: first-refresh-token
    scopes: [read, write]
    params: {audience: a b}
  routes:
    - name: t
