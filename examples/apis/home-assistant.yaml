# Home Assistant. HASS_TOKEN is a long-lived access token from your profile page.
# It runs on a private network, so allow it: AGENT_EGRESS_ALLOW=homeassistant.local:8123
name: Home Assistant
config:
  baseUrl: ${HASS_URL:-http://homeassistant.local:8123}/api
  toolPrefix: home
  auth: {type: bearer, token: "${HASS_TOKEN}"}
  routes:
    - name: list_entities
      description: Lists the home's lights, switches, thermostats and sensors, with their states.
      whenToUse: You need an entity's id, or an overview.
      path: /states
      transform: |
        map(select(.entity_id | test("^(light|switch|climate|sensor|binary_sensor)\\."))
          | {entity_id, name: .attributes.friendly_name, state})
      keepResult: true # a large home does not fit one result
      responseExample:
        - {entity_id: sun.sun, state: below_horizon, attributes: {}}
        - {entity_id: light.kitchen, state: "off", attributes: {friendly_name: Kitchen}}
      tests:
        - name: lists a light
          expect: {path: /api/states, resultContains: '"name": "Kitchen"'}

    - name: get_state
      description: Reads one entity's state and attributes.
      whenToUse: The user asks about one device or sensor.
      path: /states/{{entity_id}}
      parameters:
        - {name: entity_id, description: The entity, howToObtain: From home_list_entities, example: sensor.outside}
      responseMapping: {state: $.state, since: $.last_changed, attributes: $.attributes}
      responseExample: {entity_id: sensor.outside, state: "12.5", attributes: {unit_of_measurement: °C}}
      tests:
        - name: reads a sensor
          arguments: {entity_id: sensor.outside}
          expect: {path: /api/states/sensor.outside, resultContains: ["12.5", °C]}

    # The domain is fixed, so that the model cannot reach locks or alarms.
    - name: switch_light
      description: Turns a light on or off.
      whenToUse: The user asks for a light to be turned on or off.
      responseDescription: The entities that changed during the call. It may be empty even though the light obeyed.
      method: POST
      path: /services/light/{{action}}
      destructive: false
      idempotent: true
      parameters:
        - {name: action, description: What to do, validValues: [turn_on, turn_off]}
        - {name: entity_id, description: The light, example: light.kitchen, schema: {pattern: '^light\.\w+$'}}
      transform: map({entity_id, state})
      responseExample: [{entity_id: light.kitchen, state: "on", attributes: {brightness: 255}}]
      tests:
        - name: turns a light on
          arguments: {action: turn_on, entity_id: light.kitchen}
          expect: {path: /api/services/light/turn_on, body: {entity_id: light.kitchen}, resultContains: '"on"'}
        - name: refuses anything but a light
          arguments: {action: turn_off, entity_id: all}
          expect: {isError: true, resultContains: entity_id}
