import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../wasm/engine/refusal.ts";

export class Store<State> {
  state: State;
  readonly #listeners = new Set<() => void>();

  constructor(state: State) {
    this.state = state;
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  update(change: Partial<State>): void {
    this.state = { ...this.state, ...change };
    for (const listener of this.#listeners) listener();
  }
}

export function useStore<State>(store: Store<State>): State {
  const [, setSeen] = useState(store.state);
  useLayoutEffect(() => store.subscribe(() => setSeen(store.state)), [store]);
  return store.state;
}

/** Returns the parts of the address after "#". They name a screen, and never hold data. */
export function useRoute(): string[] {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => addEventListener("hashchange", () => setHash(location.hash)), []);
  return hash.slice(1).split("/");
}

export interface Answer<T> {
  value?: T;
  problem?: string;
}

/** Calls `ask` whenever `inputs` change. The old answer stays until the new one comes, so that charts do not blink. */
export function useAnswer<T>(ask: () => Promise<T>, inputs: unknown[]): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({});
  useEffect(() => {
    let isLatest = true;
    ask().then(
      (value) => isLatest && setAnswer({ value }),
      (error) => isLatest && setAnswer({ problem: messageOf(error) }),
    );
    return () => {
      isLatest = false;
    };
  }, inputs);
  return answer;
}

export interface Action {
  busy: boolean;
  problem: string;
  attempt(task: () => Promise<unknown>): Promise<void>;
}

/**
 * Runs a button's task, ignores further presses until it ends, and keeps its error message for display. The message goes
 * when `subject`, which the task works on, is changed.
 */
export function useAction(subject?: unknown): Action {
  const [state, setState] = useState({ busy: false, problem: "", subject });
  const underWay = useRef(false);
  const attempt = async (task: () => Promise<unknown>): Promise<void> => {
    if (underWay.current) return;
    underWay.current = true;
    setState({ busy: true, problem: "", subject });
    const problem = await task().then(() => "", messageOf);
    underWay.current = false;
    setState({ busy: false, problem, subject });
  };
  return { busy: state.busy, problem: state.subject === subject ? state.problem : "", attempt };
}
