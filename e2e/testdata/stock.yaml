name: Stock
config:
  baseUrl: ${SHOP_URL}
  routes:
    - name: Count Stock
      description: Counts what is in stock.
      whenToUse: The customer asks what is available.
      path: /stock
