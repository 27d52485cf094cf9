import { fetch } from "miniflare";

/** Reads the memory of the service's isolate. Locally the routes, the consumer and the objects all share it. */
export async function inspect(miniflare) {
  const { port } = await miniflare.getInspectorURL();
  const origin = `http://127.0.0.1:${port}`;
  const { webSocket } = await fetch(`${origin}/edgebandit`, { headers: { upgrade: "websocket", origin } });
  webSocket.accept();
  const listeners = new Map();
  webSocket.addEventListener("message", ({ data }) => {
    const { id, method, result, params } = JSON.parse(data);
    listeners.get(id ?? method)?.(result ?? params);
  });
  const ask = (method: string, params = {}) =>
    new Promise((resolve) => {
      const id = listeners.size + 1;
      listeners.set(id, resolve);
      webSocket.send(JSON.stringify({ id, method, params }));
    });

  /** Garbage included. */
  async function megabytes(): Promise<number> {
    const { usedSize, backingStorageSize } = await ask("Runtime.getHeapUsage");
    return (usedSize + backingStorageSize) / 2 ** 20;
  }

  /** The most that is alive at any `debugger` statement. */
  async function peakDuring(action: () => Promise<unknown>): Promise<number> {
    let peak = 0;
    listeners.set("Debugger.paused", async ({ callFrames }) => {
      // A paused isolate collects its garbage only when its heap is searched.
      await ask("Runtime.queryObjects", { prototypeObjectId: callFrames[0].this.objectId });
      peak = Math.max(peak, await megabytes());
      await ask("Debugger.resume");
    });
    await ask("Debugger.enable");
    await action();
    await ask("Debugger.disable");
    return peak;
  }

  return { megabytes, peakDuring, close: () => webSocket.close() };
}
