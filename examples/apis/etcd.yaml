# etcd's JSON gateway, with ETCD_USER and ETCD_PASSWORD. Without authentication, remove auth and the last route.
# It runs on a private address, so allow it: AGENT_EGRESS_ALLOW=localhost:2379
name: etcd
config:
  baseUrl: ${ETCD_URL:-http://localhost:2379}/v3
  toolPrefix: etcd
  auth: {type: login, route: sign_in, token: .token, prefix: ""}
  routes:
    - name: put
      description: Stores text under a key, in place of what was there.
      whenToUse: The user wants a setting changed.
      method: POST
      path: /kv/put
      idempotent: true
      parameters:
        - &key {name: key, in: none, description: The key, example: /shop/banner}
        - {name: value, in: none, description: Plain text}
        # etcd takes and gives base64, which the model never sees.
        - &encodedKey {name: encoded_key, key: key, compute: .key | @base64}
        - {name: encoded_value, key: value, compute: .value | @base64}
      transform: "{revision: .header.revision}"
      responseExample: {header: {revision: "8"}}
      tests:
        - name: sends base64
          arguments: {key: /shop/banner, value: Open 9–5}
          expect: {path: /v3/kv/put, body: {key: L3Nob3AvYmFubmVy, value: T3BlbiA54oCTNQ==}, resultContains: '"revision": "8"'}

    - name: get
      description: Reads the text under a key.
      whenToUse: The user asks what a setting is.
      method: POST
      path: /kv/range
      readOnly: true
      parameters: [*key, *encodedKey]
      # etcd leaves out a value that is empty.
      transform: 'if .kvs then {value: (.kvs[0].value // "" | @base64d)} else {found: false} end'
      mocks:
        - {when: {key: /shop/banner}, body: {kvs: [{key: L3Nob3AvYmFubmVy, value: T3BlbiA54oCTNQ==}], count: "1"}}
        - {body: {header: {revision: "8"}}}
      tests:
        - name: gives plain text
          arguments: {key: /shop/banner}
          expect: {body: {key: L3Nob3AvYmFubmVy}, resultContains: Open 9–5}
        - name: says when there is no such key
          arguments: {key: /shop/other}
          expect: {resultContains: '"found": false'}

    - name: sign_in
      method: POST
      path: /auth/authenticate
      bodyTemplate: {name: "${ETCD_USER}", password: "${ETCD_PASSWORD}"}
