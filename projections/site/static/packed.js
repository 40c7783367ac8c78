// What `packed` in atlas.py wrote, or null if it can't be loaded.
"use strict";

async function unpacked(src) {
  const script = Object.assign(document.createElement("script"), { src });
  await new Promise((done) => { script.onload = script.onerror = done; document.head.append(script); });
  script.remove();
  if (!script.packed) return null;
  const bytes = new Blob([Uint8Array.from(atob(script.packed), (byte) => byte.charCodeAt(0))]);
  return new Response(bytes.stream().pipeThrough(new DecompressionStream("deflate"))).json();
}
