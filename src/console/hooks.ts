import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { isRefusal } from "../remote/service.ts";
import { call, news } from "./api.ts";

export interface Loaded<Data> {
  /** While another path loads, this is still the last one's. */
  readonly data?: Data;
  readonly error?: string;
}

/** Reads a path now, after every change, and every few seconds while the tab is in view. */
export function useData<Data>(path: string, everySeconds = 5): Loaded<Data> {
  const [loaded, setLoaded] = useState<Loaded<Data>>({});
  useEffect(() => {
    let [latest, timer] = [0, 0];
    const plan = (): void => {
      if (everySeconds > 0) timer = window.setTimeout(() => (document.hidden ? plan() : load()), 1000 * everySeconds);
    };
    const load = async (): Promise<void> => {
      const mine = ++latest;
      clearTimeout(timer);
      try {
        const data = await call<Data>("GET", path);
        if (mine === latest) setLoaded({ data });
      } catch (error) {
        const gone = isRefusal(error, 404);
        if (mine === latest)
          setLoaded(({ data }) => ({ data: gone ? undefined : data, error: (error as Error).message }));
      }
      if (mine === latest) plan();
    };
    load();
    news.addEventListener("changed", load);
    return () => {
      latest = -1;
      clearTimeout(timer);
      news.removeEventListener("changed", load);
    };
  }, [path, everySeconds]);
  return loaded;
}

export interface Action {
  readonly busy: boolean;
  readonly error?: string;
  /** A second press is passed over while work on the same `subject` is under way. */
  run(work: () => unknown, subject?: string): Promise<void>;
}

/** Work that a person starts. Its failure is kept to be shown. */
export function useAction(): Action {
  const [underWay, setUnderWay] = useState<readonly string[]>([]);
  const [error, setError] = useState<string>();
  const run = async (work: () => unknown, subject = ""): Promise<void> => {
    if (underWay.includes(subject)) return;
    setUnderWay((others) => [...others, subject]);
    setError(undefined);
    try {
      await work();
    } catch (failure) {
      setError((failure as Error).message);
    }
    setUnderWay((all) => all.filter((other) => other !== subject));
  };
  return { busy: underWay.length > 0, error, run };
}

/** The parts of the address after "#/". */
export function useRoute(): string[] {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return hash.slice(2).split("/");
}
