// Every download button says what its file holds, so that the user knows whether it is safe to send on.
import { zipSync } from "fflate";
import type { JSX } from "preact";
import { useAction } from "./hooks.ts";
import { Problem } from "./problem.tsx";

const HOLDS = {
  patients: "Patient rows",
  local: "Local aggregates",
  release: "Approved release",
  settings: "Settings, no data",
  updated: "Model, no patient rows",
  record: "Local record, no data",
  secret: "Secret key",
  public: "Public key",
};

const TIME_TO_SAVE_MS = 60_000;

export function save(name: string, content: string | Blob): void {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), TIME_TO_SAVE_MS);
}

/** The archive is not compressed, because what goes into it already is. */
export async function zipped(folder: string, files: Map<string, string | Blob>): Promise<Blob> {
  const entries = await Promise.all(
    [...files].map(
      async ([path, content]) =>
        [`${folder}/${path}`, new Uint8Array(await new Blob([content]).arrayBuffer())] as const,
    ),
  );
  return new Blob([zipSync(Object.fromEntries(entries), { level: 0 }) as Uint8Array<ArrayBuffer>]);
}

export const jsonText = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

interface DownloadProps {
  label: string;
  name: string;
  holds: keyof typeof HOLDS;
  make(): string | Blob | Promise<string | Blob>;
  /** What the file is made from, if the user can change it after a refusal. */
  subject?: unknown;
  primary?: boolean;
  disabled?: boolean;
  onSaved?(): void;
}

export function Download({
  label,
  name,
  holds,
  make,
  subject,
  primary,
  disabled,
  onSaved,
}: DownloadProps): JSX.Element {
  const { busy, problem, attempt } = useAction(subject);
  const download = async (): Promise<void> => {
    save(name, await make());
    onSaved?.();
  };
  return (
    <div class="download">
      <button
        type="button"
        class={primary ? "primary" : undefined}
        disabled={disabled}
        aria-busy={busy}
        onClick={() => attempt(download)}
      >
        {label} <span class={`holds ${holds}`}>{busy ? "Preparing…" : HOLDS[holds]}</span>
      </button>
      <Problem message={problem} />
    </div>
  );
}
