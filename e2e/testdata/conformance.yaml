# The tools that the MCP conformance scenarios call by name.
name: Conformance
config:
  baseUrl: ${FIXTURE_URL}
  routes:
    - {name: test_simple_text, description: Gives text., whenToUse: In a test., path: /text/plain}
    - {name: test_image_content, description: Gives an image., whenToUse: In a test., path: /image/png}
    - {name: test_audio_content, description: Gives audio., whenToUse: In a test., path: /audio/wav, responseType: file}
    - {name: test_embedded_resource, description: Gives a file., whenToUse: In a test., path: /application/pdf, responseType: file}
    - {name: test_error_handling, description: Fails., whenToUse: In a test., path: /missing}
    - {name: test_logging_tool, description: Logs nothing., whenToUse: In a test., path: /text/plain}
    - {name: test_trigger_tool_change, description: Adds a card., whenToUse: In a test., path: /cards, method: POST}
    - {name: test_missing_capability, description: Asks first., whenToUse: In a test., path: /text/plain, requireApproval: true}
    - {name: test_streaming_elicitation, description: Asks first., whenToUse: In a test., path: /text/plain, requireApproval: true}
    - {name: test_input_required_result_elicitation, description: Asks first., whenToUse: In a test., path: /text/plain, requireApproval: true}
    - {name: test_input_required_result_request_state, description: Asks first., whenToUse: In a test., path: /text/plain, requireApproval: true}
    - {name: test_input_required_result_tampered_state, description: Asks first., whenToUse: In a test., path: /text/plain, requireApproval: true}
