import type { JSX } from "preact";
import { Scroller } from "../../report/parts/table.tsx";

export function Verbatim({ label, text }: { label: string; text: string }): JSX.Element {
  return (
    <div class="verbatim">
      <Scroller label={label}>
        <pre>{text}</pre>
      </Scroller>
    </div>
  );
}
