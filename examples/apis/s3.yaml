# Needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and AWS_REGION unless that is us-east-1.
# Set S3_URL for another region (https://s3.eu-west-1.amazonaws.com), or for MinIO, R2 and the like.
name: S3
config:
  baseUrl: ${S3_URL:-https://s3.us-east-1.amazonaws.com}
  toolPrefix: s3
  auth:
    type: aws_sigv4
    service: s3
    region: ${AWS_REGION:-us-east-1}
    accessKey: ${AWS_ACCESS_KEY_ID}
    secretKey: ${AWS_SECRET_ACCESS_KEY}
    sessionToken: ${AWS_SESSION_TOKEN:-}
  routes:
    - name: List objects
      description: Lists the first 100 keys of a bucket, in order.
      whenToUse: To find a file.
      path: /{{bucket}}
      queryParams: {list-type: "2", max-keys: "100"}
      responseFormat: compact
      transform: |
        .ListBucketResult
        | {objects: ([.Contents // empty] | flatten | map({key: .Key, bytes: .Size})), more: (.IsTruncated == "true")}
      parameters:
        - {name: bucket}
        - {name: prefix, in: query, required: false, description: Only keys that start with this.}
        - {name: after, key: start-after, in: query, required: false, description: The last key of the previous list.}
      mocks:
        - contentType: application/xml
          body: <ListBucketResult><IsTruncated>false</IsTruncated><Contents><Key>reports/stock.csv</Key><Size>16</Size></Contents></ListBucketResult>
      tests:
        - arguments: {bucket: shop, prefix: reports/}
          expect: {path: /shop, query: {prefix: reports/}, resultContains: [reports/stock.csv]}

    - name: Get object
      description: Reads a file.
      whenToUse: When its key is known.
      path: /{{bucket}}/{{key}}
      parameters:
        - {name: bucket}
        - {name: key, keepSlashes: true}
      mocks:
        - {contentType: text/plain, body: In stock.}
      tests:
        - arguments: {bucket: shop, key: notes/week 1.txt}
          expect: {path: /shop/notes/week%201.txt, resultContains: [In stock.]}

    - name: Put object
      description: Writes a text file, in place of any that has its key.
      whenToUse: When asked to save or replace a file.
      method: PUT
      path: /{{bucket}}/{{key}}
      idempotent: true
      contentType: text/plain; charset=utf-8
      bodyTemplate: "{{text}}"
      parameters:
        - {name: bucket}
        - {name: key, keepSlashes: true}
        - {name: text}
      mocks:
        - {statusCode: 200}
      tests:
        - arguments: {bucket: shop, key: note.txt, text: Sold out.}
          expect: {method: PUT, body: Sold out.}
