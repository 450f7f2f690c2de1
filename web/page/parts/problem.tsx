import type { JSX } from "preact";
import { withoutFlags } from "../../report/format.ts";

export function Problem({ message, id }: { message: string | undefined; id?: string }): JSX.Element | null {
  if (!message) return null;
  return (
    <p class="problem" role="alert" id={id}>
      {withoutFlags(message)}
    </p>
  );
}
