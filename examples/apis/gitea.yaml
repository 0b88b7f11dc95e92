# Gitea. GITEA_TOKEN is an access token that may write to repositories, and GITEA_URL is your server.
# If that is on a private address, allow it: AGENT_EGRESS_ALLOW=localhost:3000
name: Gitea
config:
  baseUrl: ${GITEA_URL:-https://gitea.com}/api/v1
  toolPrefix: gitea
  auth: {type: bearer, token: "${GITEA_TOKEN}"}
  routes:
    - name: propose_file
      description: Creates a file on a new branch, and opens a pull request for it.
      whenToUse: The user wants a new file reviewed before it reaches the default branch.
      destructive: false
      parameters:
        - &owner {name: owner, description: The user or organisation}
        - &repo {name: repo, description: The repository}
        - {name: path, description: The new file, example: docs/returns.md}
        - {name: text, description: "Its content, as plain text"}
        - {name: branch, description: A name for the new branch}
        - {name: title, description: For the commit and the pull request}
        - {name: body, required: false, description: "What reviewers should know, in Markdown"}
      steps:
        - {call: get_repository, as: repository}
        - {call: create_file, as: file}
        - call: open_pull_request
          with: "{owner, repo, title, body, head: .branch, base: $repository.default_branch}"
      transform: "{number, url: .html_url, commit: $file.commit.sha}"
      tests:
        - name: opens the pull request against the default branch
          arguments: &proposal {owner: acme, repo: shop, path: docs/returns.md, text: 30 days, branch: returns, title: Explain returns}
          expect: {resultContains: [pulls/4, 9fceb02]}
        - name: says that the branch is there when the pull request fails
          arguments: *proposal
          mock: pull requests are off
          expect: {isError: true, resultContains: [HTTP 404, step 2 (gitea_create_file) was carried out]}

    - name: get_repository
      listed: false
      path: /repos/{{owner}}/{{repo}}
      parameters: [*owner, *repo]
      responseExample: {default_branch: trunk}

    - name: create_file
      listed: false
      method: POST
      path: /repos/{{owner}}/{{repo}}/contents/{{path}}
      parameters:
        - *owner
        - *repo
        - {name: path, keepSlashes: true}
        - {name: text, in: none}
        - {name: content, compute: .text | @base64}
        - {name: branch, key: new_branch}
        - {name: title, key: message}
      mocks:
        - {statusCode: 201, body: {commit: {sha: 9fceb02}}}
      tests:
        - name: sends the text as base64
          arguments: {owner: acme, repo: shop, path: docs/returns.md, text: 30 days, branch: returns, title: Explain returns}
          expect:
            path: /api/v1/repos/acme/shop/contents/docs/returns.md
            body: {content: MzAgZGF5cw==, new_branch: returns, message: Explain returns}

    - name: open_pull_request
      listed: false
      method: POST
      path: /repos/{{owner}}/{{repo}}/pulls
      parameters: [*owner, *repo, {name: title}, {name: body, required: false}, {name: head}, {name: base}]
      mocks:
        - {when: {head: returns, base: trunk}, statusCode: 201, body: {number: 4, html_url: "https://gitea.com/acme/shop/pulls/4"}}
        - {name: pull requests are off, statusCode: 404, body: {message: not found}}
