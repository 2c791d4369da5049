// A worker on iOS 18.3, with the room for memories that earlier ones have.
delete WebAssembly.Suspending;
delete WebAssembly.promising;
delete self.AudioDecoder;

// Two of 1 GB would take all of it.
WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
  construct(Memory, [asked]) {
    if (asked.shared && asked.maximum >= 16384) throw new RangeError("Out of memory");
    return new Memory(asked);
  },
});

WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(Instance, given) {
    const instance = new Instance(...given);
    if (instance.exports.trampoline_call) throw new Error("This would be compiled wrongly, and kill the tab");
    return instance;
  },
});
