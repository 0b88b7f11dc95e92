# A card describes one HTTP API, and each route becomes a tool.
# "hookcard check" shows any mistake at its line. A running server reloads the file when you save it.
name: GitHub
config:
  baseUrl: https://api.github.com

  # Keep secrets out of the file: ${NAME} comes from the environment or --env-file.
  # auth: {type: bearer, token: "${GITHUB_TOKEN}"}

  routes:
    - name: Get repository # the tool is get_repository
      description: Looks up a public repository on GitHub.
      whenToUse: The person asks about a repository's purpose, language or stars.
      method: GET
      path: /repos/{{owner}}/{{repo}} # {{name}} is filled by the model, and escaped
      parameters:
        - name: owner
          description: The user or organisation
          example: golang
        - name: repo
          description: The repository's name
          example: go
      responseMapping: # only these reach the model
        description: $.description
        language: $.language
        stars: $.stargazers_count

    # A write. Parameters that are placed nowhere else become its JSON body.
    # - name: Create issue
    #   description: Opens an issue.
    #   whenToUse: The person asks to report a problem.
    #   method: POST
    #   path: /repos/{{owner}}/{{repo}}/issues
    #   requireApproval: true
    #   parameters:
    #     - {name: owner, description: The user or organisation}
    #     - {name: repo, description: The repository's name}
    #     - {name: title, description: One line}
    #     - {name: body, description: The details, required: false}
