# Prometheus Alertmanager. If yours asks for a password, add auth: {type: basic, username: …, password: …}.
# It runs on a private address, so allow it: AGENT_EGRESS_ALLOW=localhost:9093
name: Alertmanager
config:
  baseUrl: ${ALERTMANAGER_URL:-http://localhost:9093}/api/v2
  toolPrefix: alerts
  routes:
    - name: list
      description: Lists the alerts that are firing, and says which are silenced.
      whenToUse: The user asks what is wrong, or you need an alert's name.
      path: /alerts
      transform: "map({labels, since: .startsAt, silenced: (.status.silencedBy != [])})"
      responseExample:
        - {labels: {alertname: DiskFull, instance: db1}, startsAt: "2030-01-02T09:00:00Z", status: {state: active, silencedBy: []}}
      tests:
        - name: lists alerts
          expect: {path: /api/v2/alerts, resultContains: [DiskFull, '"silenced": false']}

    - name: silence
      description: Silences an alert from now on, and counts the firing alerts that this covers.
      whenToUse: The user wants an alert to be quiet for a while.
      destructive: false
      parameters:
        - &alert {name: alert, in: none, description: Its alertname, example: DiskFull}
        - &until {name: until, key: endsAt, description: When the silence ends., schema: {format: date-time}}
        - &comment {name: comment, description: Why}
      steps:
        - {call: create_silence, as: made}
        - {call: get_silence, with: "{id: $made.silenceID}", as: silence}
        - {call: find_alerts}
      transform: |
        {id: $silence.id, until: $silence.endsAt, silenced: map(select(.status.silencedBy | index($silence.id))) | length}
      tests:
        - name: takes a relative time
          arguments: {alert: DiskFull, until: now+2h, comment: A larger disk is on its way}
          expect: {method: POST, path: /api/v2/silences, resultContains: '"silenced": 1'}
        - name: refuses a time that it cannot work out
          arguments: {alert: DiskFull, until: now+2hours, comment: Soon}
          expect: {isError: true, resultContains: until}

    - name: create_silence
      listed: false
      method: POST
      path: /silences
      parameters:
        - *alert
        - *until
        - *comment
        - {name: startsAt, compute: now | todate}
        - {name: matchers, compute: '[{name: "alertname", value: .alert, isRegex: false}]'}
        - {name: createdBy, value: hookcard}
      responseExample: {silenceID: 5d1c}

    - name: get_silence
      listed: false
      path: /silence/{{id}}
      parameters: [{name: id}]
      mocks:
        - {when: {id: 5d1c}, body: {id: 5d1c, endsAt: "2030-01-02T11:00:00.000Z", status: {state: active}}}

    - name: find_alerts
      listed: false
      path: /alerts
      parameters:
        - *alert
        - {name: filter, in: query, compute: '"alertname=\(.alert | tojson)"'}
      responseExample:
        - {labels: {alertname: DiskFull}, status: {state: suppressed, silencedBy: [5d1c]}}
