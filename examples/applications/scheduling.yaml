# Appointments: a query, a body template, and routes that lead from one to the next.
name: Scheduling
config:
  baseUrl: https://calendar.example.com/v1
  auth: {type: api_key, apiKeyName: X-Api-Key, apiKey: "${CALENDAR_KEY}"}
  routes:
    - name: list_times
      description: Lists the free times on one day.
      whenToUse: The customer asks when they can come, or wants to book.
      path: /slots
      queryParams: {date: "{{date}}"}
      triggers: [schedule]
      parameters:
        - {name: date, description: The day, example: "2030-03-14", schema: {pattern: '^\d{4}-\d{2}-\d{2}$'}}
      responseExample: [{slot_id: s1, starts: "09:30"}]
      tests:
        - name: asks for one day
          arguments: {date: "2030-03-14"}
          expect: {query: {date: "2030-03-14"}, resultContains: "09:30"}
        - name: refuses a vague day
          arguments: {date: tomorrow}
          expect: {isError: true, resultContains: date}

    - name: schedule
      description: Books a free time.
      whenToUse: The customer has chosen a time.
      method: POST
      path: /appointments
      dependsOn: [list_times]
      bodyTemplate:
        slot: "{{slot_id}}"
        guest: {email: "{{email}}", note: "{{note}}"}
      parameters:
        - {name: slot_id, description: The time, howToObtain: From list_times}
        - {name: email, description: Where the confirmation goes}
        - {name: note, required: false, description: What the visit is about}
      responseExample: {id: a1}
      tests:
        - name: leaves an unfilled note out
          arguments: {slot_id: s1, email: guest@example.com}
          expect: {body: {slot: s1, guest: {email: guest@example.com}}}

    - name: cancel
      description: Cancels an appointment.
      whenToUse: The customer has confirmed that they want to cancel.
      method: DELETE
      path: /appointments/{{id}}
      idempotent: true
      parameters:
        - {name: id, description: The appointment, howToObtain: From schedule or the confirmation}
      mocks:
        - {statusCode: 204}
      tests:
        - name: cancels
          arguments: {id: a1}
          expect: {method: DELETE, path: /v1/appointments/a1, resultContains: OK (HTTP 204)}
