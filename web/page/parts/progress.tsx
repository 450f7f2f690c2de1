import type { JSX } from "preact";
import type { Progress } from "../../../wasm/engine/work.ts";

export function Working({ progress }: { progress: Progress }): JSX.Element {
  return (
    <div class="working">
      <progress value={progress.done} aria-label="Progress" />
      <span role="status">{progress.label}</span>
    </div>
  );
}
