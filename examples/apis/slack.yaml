# Posts to one Slack channel through an incoming webhook.
# SLACK_WEBHOOK is what follows /services/ in the webhook's URL: T…/B…/…
name: Slack
config:
  baseUrl: https://hooks.slack.com
  routes:
    - name: post_to_slack
      description: Posts a message to the team's Slack channel. It cannot be edited or deleted afterwards.
      whenToUse: The user asks to tell, notify or update the team.
      method: POST
      path: /services/${SLACK_WEBHOOK}
      destructive: false
      retryOnStatus: [429]
      parameters:
        - name: text
          description: "The message, in Slack's markup: *bold*, _italic_, <https://example.com|link>"
      mocks:
        - {name: posted, contentType: text/plain, body: ok}
        - {name: archived, statusCode: 410, contentType: text/plain, body: channel_is_archived}
      tests:
        - name: posts a message
          arguments: {text: "Release \"2.1\" is out"}
          expect: {method: POST, body: {text: "Release \"2.1\" is out"}, resultContains: ok}
        - name: says why it could not
          arguments: {text: Hello}
          mock: archived
          expect: {isError: true, resultContains: channel_is_archived}
