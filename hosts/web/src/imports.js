// The one function that the runtime imports from the page. Emscripten links this file.
addToLibrary({
  moai_notify: (json, jsonLength, payload, payloadLength) => {
    Module["onNotice"](JSON.parse(UTF8ToString(json, jsonLength)), HEAPU8.subarray(payload, payload + payloadLength));
  },
});
