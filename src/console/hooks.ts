import { useEffect, useState } from "preact/hooks";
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
  run(work: () => unknown): Promise<void>;
}

/** Work that a person starts. It runs once at a time, and its failure is kept to be shown. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ busy: false });
  const run = async (work: () => unknown): Promise<void> => {
    if (state.busy) return;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: (error as Error).message });
    }
  };
  return { ...state, run };
}

/** The parts of the address after "#/". */
export function useRoute(): string[] {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return hash.slice(2).split("/");
}
