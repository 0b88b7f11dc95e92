$ curl https://api.example.com/v1/charges/{charge_id}/refunds \
  -u sk_test_0123456789abcdef: \
  -H "Idempotency-Key: 41a7" \
  -d amount=500 -d "metadata[order]"=007 -d 'expand[]=charge' \
  --data-urlencode "reason=late & broken"

$ curl -sSLG api.example.com/v1/search -d q=shoes -d page_token=abc -d api_key=abc123 | jq .

$ curl -XPOST https://llm.example.com/v1/chat \
  -H "Authorization: Bearer $LLM_TOKEN" --json @- <<EOF
{"model": "small", "max_tokens": $LIMIT, "messages": [{"role": "system", "content": "$RULES"}, {"role": "user", "content": "Hi"}]}
EOF

$ curl https://files.example.com/upload -H "Authorization: Bearer $(login --print)" \
  -F 'photo=@/tmp/cat.png;type=image/png' -F 'caption="A cat"'

$ curl -X POST -H 'Content-type: application/json' -d '{"text":"Hello"}' https://hooks.slack.com/services/T000/B000/XXXXXXXX

$ curl -I https://api.example.com/health
