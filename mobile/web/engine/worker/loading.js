// Starts Pyodide or ONNX Runtime within a phone's limits. Neither has settings for them, so globals are swapped meanwhile.
import { IS_WEBKIT } from "../../page/browser.js";

const MOST_SHARED_PAGES = 4096; // 256 MB

/**
 * ONNX Runtime asks for a shared memory that may grow to 4 GB. WebKit reserves all of that at once, and an iPhone has
 * no room for it beside Python's.
 */
const ModestMemory = new Proxy(WebAssembly.Memory, {
  construct(Memory, [asked]) {
    return new Memory(asked.shared ? { ...asked, maximum: Math.min(asked.maximum, MOST_SHARED_PAGES) } : asked);
  },
});

/**
 * Python calls its C functions through a small module that tests their types. iOS 18 compiles those tests wrongly once
 * they are hot (WebKit bug 293113). If the module is refused, Python uses JavaScript. A WebKit with JSPI has the fix.
 */
const SafeModule = new Proxy(WebAssembly.Module, {
  construct(Module, [bytes]) {
    const module = new Module(bytes);
    const isTrampoline = Module.exports(module).some(({ name }) => name === "trampoline_call");
    if (isTrampoline && IS_WEBKIT && !("Suspending" in WebAssembly)) throw new WebAssembly.CompileError("Unsafe in this WebKit");
    return module;
  },
});

/**
 * Each would fetch its own binary, and is handed one that is compiled already.
 * @template T
 * @param {WebAssembly.Module} module
 * @param {() => Promise<T>} load
 * @returns {Promise<T>}
 */
export function loadWith(module, load) {
  const [usualFetch, { instantiateStreaming, Memory, Module }] = [self.fetch, WebAssembly];
  const loading = new Promise((resolve, reject) => {
    self.fetch = async (...asked) => (String(asked[0]).endsWith(".wasm") ? new Response() : usualFetch(...asked));
    WebAssembly.instantiateStreaming = async (_, imports) => {
      const making = WebAssembly.instantiate(module, imports);
      making.catch(reject); // Pyodide would only log it, and wait for ever
      return { module, instance: await making };
    };
    Object.assign(WebAssembly, { Memory: ModestMemory, Module: SafeModule });
    load().then(resolve, reject);
  });
  return loading.finally(() => {
    self.fetch = usualFetch;
    Object.assign(WebAssembly, { instantiateStreaming, Memory, Module });
  });
}
