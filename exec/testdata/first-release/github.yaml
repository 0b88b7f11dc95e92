# GitHub issues. GITHUB_TOKEN is a fine-grained token with read and write access to Issues.
# To keep the model in one repository, add --var owner=NAME --var repo=NAME.
name: GitHub
config:
  baseUrl: https://api.github.com
  toolPrefix: github
  auth: {type: bearer, token: "${GITHUB_TOKEN}"}
  defaultHeaders:
    Accept: application/vnd.github+json
    X-GitHub-Api-Version: "2022-11-28"
  routes:
    - name: list_issues
      description: Lists a repository's issues, newest first, without its pull requests.
      whenToUse: The user asks what is open, or you need an issue's number.
      responseDescription: One page of issues. There are more while the Link header has rel="next".
      path: /repos/{{owner}}/{{repo}}/issues
      parameters:
        - &owner {name: owner, description: The user or organisation, example: golang}
        - &repo {name: repo, description: The repository, example: go}
        - {name: state, in: query, description: Which issues, validValues: [open, closed, all], defaultValue: open}
        - {name: labels, type: array, in: query, style: comma, required: false, description: Only issues with all these labels}
        - {name: page, type: integer, in: query, required: false, description: "The page, from 1"}
      transform: "map(select(.pull_request | not) | {number, title, state, labels: [.labels[].name], url: .html_url})"
      responseHeaders: [Link]
      mocks:
        - headers: {Link: '<https://api.github.com/repositories/1/issues?page=2>; rel="next"'}
          body:
            - {number: 8, title: Fix the build, state: open, labels: [], pull_request: {merged_at: null}}
            - {number: 7, title: Crash on start, state: open, labels: [{name: bug}], html_url: "https://github.com/acme/app/issues/7"}
      tests:
        - name: lists issues by label
          arguments: {owner: acme, repo: app, labels: [bug, ui]}
          expect:
            path: /repos/acme/app/issues
            query: {state: open, labels: "bug,ui"}
            headers: {Accept: application/vnd.github+json}
            resultContains: [Crash on start, page=2]

    - name: create_issue
      description: Opens an issue.
      whenToUse: The user wants a bug or task recorded, and no open issue covers it.
      method: POST
      path: /repos/{{owner}}/{{repo}}/issues
      destructive: false
      dependsOn: [list_issues]
      parameters:
        - *owner
        - *repo
        - {name: title, description: One line}
        - {name: body, required: false, description: "The details, in Markdown"}
        - {name: labels, type: array, required: false, description: Names of labels}
      responseMapping: {number: $.number, url: $.html_url}
      mocks:
        - {statusCode: 201, body: {id: 1001, number: 9, html_url: "https://github.com/acme/app/issues/9"}}
      tests:
        - name: opens an issue
          arguments: {owner: acme, repo: app, title: Slow search, labels: [bug]}
          expect: {method: POST, body: {title: Slow search, labels: [bug]}, resultContains: '"number": 9'}

    - name: comment_on_issue
      description: Adds a comment to an issue or pull request.
      whenToUse: The user has something to add to an issue that exists.
      method: POST
      path: /repos/{{owner}}/{{repo}}/issues/{{number}}/comments
      destructive: false
      parameters:
        - *owner
        - *repo
        - {name: number, type: integer, description: The issue's number}
        - {name: body, description: "The comment, in Markdown"}
      responseMapping: {url: $.html_url}
      mocks:
        - {when: {number: 7}, statusCode: 201, body: {id: 5, html_url: "https://github.com/acme/app/issues/7#issuecomment-5"}}
        - {statusCode: 404, body: {message: Not Found}}
      tests:
        - name: comments
          arguments: {owner: acme, repo: app, number: 7, body: Fixed in 2.1}
          expect: {path: /repos/acme/app/issues/7/comments, body: {body: Fixed in 2.1}, resultContains: issuecomment-5}
        - name: reports a missing issue
          arguments: {owner: acme, repo: app, number: 99, body: Hello}
          expect: {isError: true, resultContains: HTTP 404}
