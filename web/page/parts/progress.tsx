import type { JSX } from "preact";
import type { Progress } from "../../../wasm/engine/work.ts";
import { type Store, useStore } from "./hooks.ts";

export function Working({ progress }: { progress: Store<Progress> }): JSX.Element {
  const { label, done } = useStore(progress);
  return (
    <div class="working">
      <progress value={done.toFixed(2)} aria-label="Progress" />
      <span role="status">{label}</span>
    </div>
  );
}
