clients:
  - name: first-level
    keySha256: 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08
    tools: ["check_*"]
    readOnly: true
    maxRequestsPerMinute: 60
    variables: {tenant: acme, crm_token: "${ACME_CRM_TOKEN}"}
  - name: staff
    match: {groups: staff}
  - name: no-tools
    keySha256: caad66a34f6dbd2c56b4fceb13caf74761aba0720534d6e33185edd493ea0f63
    tools: null
    variables:
      tenant: ${TENANT:-main}
      crm_token: ${file:crm.txt}
      unset: ${UNSET}
  - name: anyone
    match: {}
    tools: []
