# A shop's help desk. Serve it with --var customer_id=ID: the customer is then fixed by whoever
# starts the server, and the model cannot ask for someone else's order.
name: Support
config:
  baseUrl: https://support.example.com/v1
  toolPrefix: support
  auth: {type: bearer, token: "${SUPPORT_TOKEN}"}
  routes:
    - name: check_order
      description: Looks up the status and items of one order.
      whenToUse: The customer names an order or asks about a delivery. Not for questions about the exchange policy.
      path: /orders/{{order_id}}
      parameters:
        - &order {name: order_id, description: Order number, howToObtain: Ask the customer, example: PED-10492}
        - {name: customer_id, in: query, description: The customer who is signed in}
      mocks:
        - {when: {order_id: PED-10492}, body: {status: shipped, items: [{sku: PEN-1, quantity: 2}]}}
        - {statusCode: 404, body: {error: No such order. Ask the customer to check the number.}}
      tests:
        - name: finds an order
          arguments: {order_id: PED-10492, customer_id: c1}
          expect: {path: /v1/orders/PED-10492, query: {customer_id: c1}, resultContains: shipped}
        - name: passes the API's advice on
          arguments: {order_id: PED-0, customer_id: c1}
          expect: {isError: true, resultContains: check the number}

    - name: open_ticket
      description: Opens a ticket for the support team.
      whenToUse: Looking the order up did not solve the problem.
      method: POST
      path: /tickets
      dependsOn: [check_order]
      parameters:
        - *order
        - {name: summary, description: The problem in one sentence}
        - {name: priority, type: integer, description: 1 is the most urgent, validValues: [1, 2, 3], defaultValue: 3}
      responseExample: {ticket: T-1042, reply_within: 24 hours}
      tests:
        - name: fills in the priority
          arguments: {order_id: PED-10492, summary: Arrived broken}
          expect: {body: {order_id: PED-10492, summary: Arrived broken, priority: 3}}

    - name: request_exchange
      description: Starts the exchange of one item.
      whenToUse: The customer wants to exchange an item of their own order.
      method: POST
      path: /orders/{{order_id}}/exchanges
      requireApproval: true
      parameters:
        - *order
        - {name: sku, description: The item, howToObtain: From support_check_order}
      responseExample: {exchange: X-77}
      tests:
        - name: names the item
          arguments: {order_id: PED-10492, sku: PEN-1}
          expect: {path: /v1/orders/PED-10492/exchanges, body: {sku: PEN-1}}
