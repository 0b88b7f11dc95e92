name: Orders
config:
  baseUrl: https://api.example.com
  routes:
    - name: Check Order
      description: Looks up one order.
      whenToUse: The customer names an order number.
      path: /orders/{{order_id}}
      parameters:
        - {name: order_id, description: Order number}
      responseExample: {status: shipped}
