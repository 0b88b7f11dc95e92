openapi: 3.1.0
info: {title: Shop, version: "1"}
servers:
  - url: "{scheme}://api.example.com/{version}"
    variables: {scheme: {default: https}, version: {default: v2}}
  - url: https://sandbox.example.com
security: [{password: []}, {token: []}]
paths:
  /orders:
    get:
      operationId: listOrderIDs
      tags: [orders]
      summary: List orders
      description: <p>Newest <b>first</b>. See [the guide](https://example.com/guide).</p>
      parameters:
        - {name: $top, in: query, schema: {type: integer, default: 20, maximum: 9007199254740993}}
        - {name: top, in: query, schema: {type: boolean}}
        - {name: status, in: query, explode: false, schema: {type: array, items: {enum: [open, paid]}}}
        - {name: "tag[]", in: query, explode: false, schema: {type: array, items: {type: string}}}
        - {name: created, in: query, style: deepObject, schema: {oneOf: [{type: integer}, {properties: {after: {type: integer}}}]}}
        - {name: page, in: query, schema: {type: object, properties: {size: {type: integer}}}}
        - {name: where, in: query, content: {application/json: {schema: {type: object}}}}
        - {name: code, in: query, example: "007", schema: {type: string, pattern: "^(?!0)"}}
        - {name: region, in: cookie, schema: {type: string}}
        - {name: Authorization, in: header, schema: {type: string}}
    post:
      operationId: createOrder
      tags: [orders]
      parameters:
        - {name: Idempotency-Key, in: header, schema: {type: string}}
      requestBody:
        content:
          application/xml: {schema: {$ref: "#/components/schemas/Order"}}
          application/json: {schema: {$ref: "#/components/schemas/Order"}}
    head: {}
  /orders/{id}:
    parameters:
      - {name: id, in: path, schema: {type: string}}
      - {name: unused, in: path, schema: {type: string}}
    patch:
      tags: [orders]
      deprecated: true
      parameters:
        - {name: id, in: path, schema: {type: integer, minimum: 0, exclusiveMinimum: true}}
      requestBody:
        content:
          application/merge-patch+json:
            schema: {properties: {id: {type: string}, note: {type: [string, "null"]}}}
    delete:
      operationId: createOrder
      requestBody: {required: true, content: {application/json: {schema: {type: array, items: {type: string}}}}}
  /orders/{id}/cancel:
    post: {operationId: cancel, responses: {"200": {content: {text/plain: {}}}}}
  /files/{filepath}:
    servers: [{url: "https://files.example.com"}]
    put:
      operationId: putFile
      requestBody: {required: true, content: {image/*: {}}}
    post:
      operationId: upload
      requestBody:
        content:
          multipart/form-data:
            schema:
              required: [photo]
              properties:
                photo: {type: string, format: binary}
                extras: {type: array, items: {type: string, format: binary}}
                meta: {type: object}
            encoding: {photo: {contentType: "image/png, image/jpeg"}}
  /map/{point}/{colours}:
    get:
      operationId: map
      security: []
      parameters:
        - {name: point, in: path, style: matrix, explode: true, schema: {type: object}}
        - {name: colours, in: path, style: label, schema: {type: array}}
  /broken:
    get: {parameters: [{$ref: "#/components/parameters/Gone"}]}
    post: {requestBody: {content: {application/json: {schema: {$ref: "https://example.com/other.json"}}}}}
    put: {security: [{digest: []}]}
components:
  securitySchemes:
    password: {type: http, scheme: Basic}
    token: {type: http, scheme: bearer}
    digest: {type: http, scheme: digest}
  schemas:
    Record:
      required: [id]
      properties: {id: {type: integer, readOnly: true}, note: {type: string, maxLength: 200}}
    Order:
      allOf:
        - $ref: "#/components/schemas/Record"
        - required: [lines]
          properties:
            note: {description: For the packer.}
            lines: {type: array, minItems: 1, items: {$ref: "#/components/schemas/Line"}}
            speed: {oneOf: [{const: slow}, {const: fast}, {type: "null"}]}
            reference: {type: [string, integer]}
    Line:
      required: [sku]
      properties:
        sku: {type: string}
        size: {enum: [1, 2], nullable: true}
        parts: {type: array, items: {$ref: "#/components/schemas/Line"}}
        gift: {$ref: "#/components/schemas/Gone"}
