# Running services. Give first-line agents `serve --read-only`, and only operators the writes.
name: Operations
config:
  baseUrl: https://ops.example.com
  auth: {type: basic, username: assistant, password: "${OPS_PASSWORD}"}
  routes:
    - name: service_status
      description: Shows whether a service is healthy, and its backlog.
      whenToUse: Someone reports that something is slow or down.
      path: /services/{{service}}
      retryOnStatus: [502, 503]
      parameters:
        - &service {name: service, description: The service's name, example: checkout}
      responseExample: {healthy: false, failed_jobs: 120}
      tests:
        - name: reads the status
          arguments: {service: checkout}
          expect: {path: /services/checkout, resultContains: failed_jobs}

    - name: reprocess_queue
      description: Runs a service's failed jobs again. It can take minutes.
      whenToUse: The service is healthy again and still has failed jobs.
      method: POST
      path: /services/{{service}}/reprocess
      executionMode: background
      timeout: 240s
      dependsOn: [service_status]
      parameters: [*service]
      responseExample: {reprocessed: 120}
      tests:
        - name: reports the count
          arguments: {service: checkout}
          expect: {method: POST, resultContains: "120"}

    - name: escalate_oncall
      description: Pages the engineer on call.
      whenToUse: Customers are affected and nothing else has helped.
      method: POST
      path: /pages
      maxRequestsPerMinute: 2
      parameters:
        - *service
        - {name: summary, description: What is wrong and what was tried}
      responseExample: {paged: true}
      tests:
        - name: pages
          arguments: {service: checkout, summary: Down for ten minutes}
          expect: {body: {service: checkout, summary: Down for ten minutes}}
