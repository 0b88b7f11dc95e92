# Invoices. Amounts keep their digits both ways, and the API's error pages stay in the history.
name: Billing
config:
  baseUrl: https://billing.example.com/v2
  auth: {type: bearer, token: "${BILLING_TOKEN}"}
  errorHandling: hide
  routes:
    - name: check_invoice
      description: Looks up one invoice.
      whenToUse: The customer asks what they owe, or by when.
      responseDescription: The amount and due date. Repeat amounts as they are; never recalculate them.
      path: /invoices/{{invoice_id}}
      parameters:
        - &invoice {name: invoice_id, description: Invoice number, example: INV-2041}
      mocks:
        - {name: open, body: {amount: 149.90, currency: BRL, due: "2030-03-10"}}
        - {name: broken, statusCode: 500, contentType: text/plain, body: connection to db-3 refused}
      tests:
        - name: keeps the digits
          arguments: {invoice_id: INV-2041}
          expect: {resultContains: "149.90"}
        - name: hides a failure's detail
          arguments: {invoice_id: INV-2041}
          mock: broken
          expect: {isError: true, resultContains: "Error: the call failed"}

    - name: generate_duplicate
      description: Issues a new copy of an invoice.
      whenToUse: The customer has lost an invoice, or its payment link has expired.
      method: POST
      path: /invoices/{{invoice_id}}/duplicates
      idempotencyHeader: Idempotency-Key
      parameters: [*invoice]
      responseExample: {url: "https://billing.example.com/pay/9f2"}
      tests:
        - name: returns the link
          arguments: {invoice_id: INV-2041}
          expect: {path: /v2/invoices/INV-2041/duplicates, resultContains: /pay/9f2}

    - name: register_payment_promise
      description: Records that the customer will pay by a date.
      whenToUse: The customer has named both an amount and a date.
      method: POST
      path: /invoices/{{invoice_id}}/promises
      parameters:
        - *invoice
        - {name: amount, type: number, description: What they will pay}
        - {name: date, description: By when, example: "2030-03-20"}
      responseExample: {recorded: true}
      tests:
        - name: sends the amount as given
          arguments: {invoice_id: INV-2041, amount: 149.90, date: "2030-03-20"}
          expect: {body: '{"amount":149.90,"date":"2030-03-20"}'}
