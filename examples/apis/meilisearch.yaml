# Meilisearch. MEILI_KEY is an API key that may add documents, read tasks and search.
# It runs on a private address, so allow it: AGENT_EGRESS_ALLOW=localhost:7700
name: Meilisearch
config:
  baseUrl: ${MEILI_URL:-http://localhost:7700}
  toolPrefix: meili
  auth: {type: bearer, token: "${MEILI_KEY}"}
  routes:
    - name: add_documents
      description: Adds or replaces documents, and answers once they can be found.
      whenToUse: The user wants something to be searchable.
      idempotent: true
      parameters:
        - &index {name: index, description: "The index, which is made if it is new", example: products}
        - &documents {name: documents, type: array, description: Objects that each have an id}
      steps:
        - {call: send_documents, as: sent}
        - call: get_task
          with: "{uid: $sent.taskUid}"
          until: .status | IN("succeeded", "failed", "canceled")
          every: 200ms
      errorWhen: .status != "succeeded"
      transform: "{searchable: .details.indexedDocuments}"
      tests:
        - name: waits for the task
          arguments: {index: products, documents: [{id: 1, title: Red shoe}]}
          expect: {path: /indexes/products/documents, body: [{id: 1, title: Red shoe}], resultContains: '"searchable": 1'}
        - name: reports a task that failed after the 202
          arguments: {index: products, documents: [{title: Red shoe}]}
          mock: no id
          expect: {isError: true, resultContains: missing_document_id}

    - name: search
      description: Finds documents by words, with typos forgiven.
      whenToUse: The user looks for something in an index.
      method: POST
      path: /indexes/{{index}}/search
      readOnly: true
      parameters:
        - {name: index, description: The index, example: products}
        - {name: q, description: The words}
        - {name: limit, type: integer, description: The most hits, defaultValue: 10}
      transform: "{about: .estimatedTotalHits, hits}"
      responseExample: {hits: [{id: 1, title: Red shoe}], query: shoe, estimatedTotalHits: 1}
      tests:
        - name: searches
          arguments: {index: products, q: shoe}
          expect: {body: {q: shoe, limit: 10}, resultContains: Red shoe}

    - name: send_documents
      listed: false
      method: POST
      path: /indexes/{{index}}/documents
      bodyTemplate: "{{documents}}"
      parameters: [*index, *documents]
      mocks:
        - {statusCode: 202, body: {taskUid: 12, indexUid: products, status: enqueued}}

    - name: get_task
      listed: false
      path: /tasks/{{uid}}
      parameters: [{name: uid, type: integer}]
      transform: "{uid, status, details, error}"
      mocks:
        - {when: {uid: 12}, body: {uid: 12, status: succeeded, details: {receivedDocuments: 1, indexedDocuments: 1}}}
        - {name: no id, when: {uid: 12}, body: {uid: 12, status: failed, error: {code: missing_document_id}}}
