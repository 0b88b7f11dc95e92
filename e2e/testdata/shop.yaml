name: Shop
config:
  baseUrl: ${SHOP_URL}
  routes:
    - name: Check Order
      description: Looks up one order.
      whenToUse: The customer names an order.
      path: /orders/{{order_id}}
      parameters:
        - {name: order_id, description: Order number}
    - name: Refund
      description: Refunds an order.
      whenToUse: The customer wants their money back.
      method: POST
      path: /refunds
      requireApproval: true
      parameters:
        - {name: amount, type: number, description: How much}
