# Refunds through Stripe. STRIPE_KEY is best a restricted key; try a sandbox key first.
name: Stripe
config:
  baseUrl: https://api.stripe.com/v1
  auth: {type: bearer, token: "${STRIPE_KEY}"}
  routes:
    - name: get_payment
      description: Looks up a Stripe payment.
      whenToUse: Before a refund, to see what was paid and in which currency.
      responseDescription: The amount is in the currency's smallest unit, such as cents.
      path: /payment_intents/{{payment_intent}}
      parameters:
        - &payment {name: payment_intent, description: The payment's id, example: pi_123}
      # The whole record holds the payment's client_secret, which the model has no use for.
      responseMapping: {status: $.status, amount_received: $.amount_received, currency: $.currency}
      responseExample: {id: pi_123, status: succeeded, amount_received: 2500, currency: usd}
      tests:
        - name: shows what was paid
          arguments: {payment_intent: pi_123}
          expect: {path: /v1/payment_intents/pi_123, resultContains: "2500"}

    - name: refund_payment
      description: Refunds a Stripe payment, in whole or in part. It cannot be undone.
      whenToUse: The user has decided to give money back for a payment.
      method: POST
      path: /refunds
      contentType: application/x-www-form-urlencoded
      idempotencyHeader: Idempotency-Key # makes it safe to send again after a lost connection
      requireApproval: true
      dependsOn: [get_payment]
      parameters:
        - *payment
        - name: amount # required, since Stripe refunds everything when it is missing
          type: integer
          description: In the currency's smallest unit, so 1050 is 10.50 USD
          schema: {minimum: 1}
        - {name: reason, required: false, description: Why, validValues: [duplicate, requested_by_customer]}
        - {name: metadata, type: object, required: false, description: Notes to store, example: {ticket: T-1042}}
      responseMapping: {id: $.id, status: $.status, amount: $.amount, currency: $.currency}
      mocks:
        - {name: refunded, body: {id: re_123, object: refund, amount: 1050, currency: usd, status: succeeded}}
        - name: already refunded
          statusCode: 400
          body: {error: {type: invalid_request_error, code: charge_already_refunded}}
      tests:
        - name: sends a form
          arguments: {payment_intent: pi_123, amount: 1050, metadata: {ticket: T-1042}}
          expect:
            path: /v1/refunds
            headers: {Content-Type: application/x-www-form-urlencoded}
            body: {payment_intent: pi_123, amount: "1050", "metadata[ticket]": T-1042}
            resultContains: succeeded
        - name: reports a second refund
          arguments: {payment_intent: pi_123, amount: 1050}
          mock: already refunded
          expect: {isError: true, resultContains: charge_already_refunded}
