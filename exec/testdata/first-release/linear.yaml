# A GraphQL API: Linear. LINEAR_API_KEY is a personal API key, which is sent without "Bearer".
# Arguments go into "variables", never into the query's text.
name: Linear
config:
  baseUrl: https://api.linear.app
  toolPrefix: linear
  auth: {type: custom_header, customHeaderName: Authorization, customHeaderValue: "${LINEAR_API_KEY}"}
  errorWhen: .errors | length > 0 # GraphQL can fail with status 200
  routes:
    - name: find_issues
      description: Finds Linear issues by words in their title.
      whenToUse: The user asks about work that is planned or in progress.
      method: POST
      path: /graphql
      readOnly: true
      bodyTemplate:
        query: |
          query ($text: String!, $after: String) {
            issues(filter: {title: {containsIgnoreCase: $text}}, first: 25, after: $after) {
              nodes { identifier title url state { name } }
              pageInfo { hasNextPage endCursor }
            }
          }
        variables: {text: "{{text}}", after: "{{after}}"}
      parameters:
        - {name: text, description: Text that the title contains}
        - {name: after, required: false, description: For the next page, howToObtain: The endCursor of the page before}
      responseMapping: {issues: $.data.issues.nodes, page: $.data.issues.pageInfo}
      mocks:
        - name: found
          body:
            data:
              issues:
                nodes: [{identifier: ENG-7, title: Slow search, state: {name: Todo}}]
                pageInfo: {hasNextPage: false, endCursor: c1}
        - {name: refused, body: {data: null, errors: [{message: Query too complex}]}}
      tests:
        - name: finds an issue
          arguments: {text: search}
          expect: {method: POST, path: /graphql, resultContains: ENG-7}
        - name: takes errors in a 200 as a failure
          arguments: {text: search}
          mock: refused
          expect: {isError: true, resultContains: Query too complex}

    - name: list_teams
      description: Lists the teams in Linear.
      whenToUse: You need a team's id.
      method: POST
      path: /graphql
      readOnly: true
      bodyTemplate: {query: "{ teams { nodes { id name } } }"}
      transform: .data.teams.nodes
      responseExample: {data: {teams: {nodes: [{id: t1, name: Engineering}]}}}
      tests:
        - name: lists teams
          expect: {body: {query: "{ teams { nodes { id name } } }"}, resultContains: Engineering}

    - name: create_issue
      description: Creates an issue in Linear.
      whenToUse: The user wants work recorded, and no issue covers it.
      method: POST
      path: /graphql
      destructive: false
      dependsOn: [list_teams]
      bodyTemplate:
        query: &create "mutation ($input: IssueCreateInput!) { issueCreate(input: $input) { success issue { identifier url } } }"
        variables:
          input: {teamId: "{{team_id}}", title: "{{title}}", description: "{{description}}"}
      parameters:
        - {name: team_id, description: The team, howToObtain: From linear_list_teams}
        - {name: title, description: One line}
        - {name: description, required: false, description: "The details, in Markdown"}
      transform: .data.issueCreate
      responseExample: {data: {issueCreate: {success: true, issue: {identifier: ENG-8}}}}
      tests:
        - name: passes the title as a variable
          arguments: {team_id: t1, title: 'Mend "}" in names'}
          expect:
            body: {query: *create, variables: {input: {teamId: t1, title: 'Mend "}" in names'}}}
            resultContains: ENG-8
