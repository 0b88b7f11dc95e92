# A CRM behind OAuth2, whose long records are cut down to the fields that matter.
name: Sales
config:
  baseUrl: https://crm.example.com/api
  auth:
    type: oauth2_client_credentials
    tokenUrl: https://crm.example.com/oauth/token
    clientId: ${CRM_CLIENT_ID}
    clientSecret: ${CRM_CLIENT_SECRET}
    scopes: [companies.read, leads.write]
  routes:
    - name: search_company
      description: Finds a company by its web domain.
      whenToUse: Before creating a lead, to see whether the company is known.
      path: /companies
      parameters:
        - {name: domain, in: query, description: The company's domain, example: example.org}
      responseMapping:
        company_id: $.results[0].id
        name: $.results[0].profile.name
        lead_ids: $.results[0].leads[*].id
      responseFormat: compact
      responseExample:
        results: [{id: 7, profile: {name: Example Ltd, logo: a.png}, leads: [{id: 31}], audit: []}]
      tests:
        - name: keeps three fields
          arguments: {domain: example.org}
          expect: {resultContains: '{"company_id":7,"name":"Example Ltd","lead_ids":[31]}'}

    - name: create_lead
      description: Records a new lead.
      whenToUse: Someone shows interest, and their company has no lead yet.
      method: POST
      path: /leads
      dependsOn: [search_company]
      parameters:
        - {name: email, description: The contact's address}
        - {name: company_id, type: integer, required: false, description: The company, howToObtain: From search_company}
        - {name: source, value: assistant}
      responseExample: {id: 32, stage: new}
      tests:
        - name: adds the constant
          arguments: {email: buyer@example.org}
          expect: {body: {email: buyer@example.org, source: assistant}}

    - name: update_stage
      description: Moves a lead to another stage.
      whenToUse: The conversation shows that a lead has moved on.
      method: PATCH
      path: /leads/{{lead_id}}
      idempotent: true
      parameters:
        - {name: lead_id, type: integer, description: The lead}
        - {name: stage, description: Its new stage, validValues: [qualified, proposal, won, lost]}
      responseExample: {id: 32, stage: won}
      tests:
        - name: sends only the stage
          arguments: {lead_id: 32, stage: won}
          expect: {path: /api/leads/32, body: {stage: won}}
