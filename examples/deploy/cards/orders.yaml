name: Order API
config:
  baseUrl: https://api.example.com/v1
  auth:
    type: bearer
    token: ${file:/secrets/shop_token} # read again when it is rotated
  maxRequestsPerMinute: 600 # for all replicas together
  routes:
    - name: Check Order
      description: Looks up one order.
      whenToUse: The customer names an order number.
      path: /orders/{{order_id}}
      parameters:
        - {name: order_id, description: Order number, example: PED-10492}
