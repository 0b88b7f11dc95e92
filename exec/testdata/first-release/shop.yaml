# The card of "hookcard demo", which starts this shop's API on loopback.
name: Demo shop
config:
  baseUrl: ${DEMO_SHOP_URL:-https://shop.example.com/v1}
  auth: {type: bearer, token: "${DEMO_SHOP_TOKEN}"}
  routes:
    - name: Check Order
      description: Looks up one order.
      whenToUse: The customer names an order number.
      responseDescription: The status, the items and the total.
      path: /orders/{{order_id}}
      parameters:
        - {name: order_id, description: Order number, example: PED-10492}
      mocks:
        - {name: shipped, when: {order_id: PED-10492}, body: {id: PED-10492, status: shipped}}
        - {name: missing, statusCode: 404, body: {error: no such order}}
      tests:
        - name: finds an order
          arguments: {order_id: PED-10492}
          expect: {method: GET, path: /v1/orders/PED-10492, resultContains: shipped}

    - name: Search Products
      description: Finds products by a word of their name.
      whenToUse: The customer asks what the shop sells, or what something costs.
      path: /products
      parameters:
        - {name: query, in: query, key: q, description: A word to look for, example: pen}
        - {name: limit, in: query, type: integer, defaultValue: 5, description: The most to return}

    - name: Open Ticket
      description: Opens a support ticket about an order.
      whenToUse: An order is late, damaged or wrong, and the customer wants it put right.
      method: POST
      path: /tickets
      destructive: false
      idempotencyHeader: Idempotency-Key
      dependsOn: [Check Order]
      parameters:
        - {name: order_id, description: Order number, example: PED-10492}
        - {name: reason, description: The problem in one sentence, example: The box arrived crushed}
        - {name: priority, validValues: [low, normal, urgent], defaultValue: normal, description: How soon it must be seen to}
