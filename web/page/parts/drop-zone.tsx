import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

/** The key is the file's path, which starts with the name of the folder if a folder was chosen. */
export type Chosen = Map<string, Blob>;

const isHidden = (path: string): boolean => /(^|\/)(\.|~\$)/.test(path);

/** Numbers a name as a browser numbers downloads, until it is not taken. */
export function freeName(name: string, isTaken: (name: string) => boolean): string {
  let free = name;
  for (let copy = 2; isTaken(free); copy++) free = name.replace(/(\.[^./]*)?$/, ` (${copy})$1`);
  return free;
}

/** Files from different folders may have one name, and none of them may be lost. */
function addFile(chosen: Chosen, name: string, file: Blob): void {
  chosen.set(
    freeName(name, (taken) => chosen.has(taken)),
    file,
  );
}

async function addEntry(entry: FileSystemEntry, chosen: Chosen): Promise<void> {
  if (isHidden(entry.name)) return;
  if (entry.isFile) {
    chosen.set(
      entry.fullPath.slice(1),
      await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
    );
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return;
    for (const inner of batch) await addEntry(inner, chosen);
  }
}

export async function droppedFiles({ items }: DataTransfer): Promise<Chosen> {
  // The items are all read at once, because the browser empties the list at the first await.
  const dropped = [...items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const chosen: Chosen = new Map();
  for (const { entry, file } of dropped) {
    if (entry?.isDirectory) await addEntry(entry, chosen);
    else if (file) addFile(chosen, file.name, file);
  }
  return chosen;
}

/** Returns the file from a picker that allows only one. */
export const only = (chosen: Chosen): [name: string, content: Blob] => [...chosen][0] as [string, Blob];

interface PickerProps {
  label: string;
  onChosen(chosen: Chosen): void;
  several?: boolean;
  folder?: boolean;
  primary?: boolean;
}

export function FilePicker({ label, onChosen, several, folder, primary }: PickerProps): JSX.Element {
  const take = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    const files = [...(input.files ?? [])].map((file): [string, Blob] => [file.webkitRelativePath || file.name, file]);
    // Clearing the input lets the user choose the same file again after correcting it.
    input.value = "";
    const chosen: Chosen = new Map();
    for (const [path, file] of files) if (!folder || !isHidden(path)) addFile(chosen, path, file);
    if (files.length > 0) onChosen(chosen);
  };
  return (
    <label class={primary ? "button primary" : "button"}>
      {label}
      <input type="file" class="unseen" multiple={several} {...(folder && { webkitdirectory: true })} onChange={take} />
    </label>
  );
}

interface DropZoneProps {
  onChosen(chosen: Chosen): void;
  large?: boolean;
  folders?: boolean;
  children: ComponentChildren;
}

export function DropZone({ onChosen, large, folders, children }: DropZoneProps): JSX.Element {
  const [hovered, setHovered] = useState(false);
  const [failed, setFailed] = useState(false);
  const drop = (event: DragEvent): void => {
    // The page as a whole takes a drop too, and must not take this one again.
    event.preventDefault();
    event.stopPropagation();
    const { dataTransfer } = event;
    setHovered(false);
    setFailed(false);
    if (dataTransfer) droppedFiles(dataTransfer).then(onChosen, () => setFailed(true));
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the buttons inside do the same by keyboard
    <div
      class={`drop${large ? " large" : ""}${hovered ? " hovered" : ""}`}
      onDragOver={() => setHovered(true)}
      onDragLeave={() => setHovered(false)}
      onDrop={drop}
    >
      <div>{children}</div>
      <div class="buttons">
        <FilePicker label="Choose files" several primary={large} onChosen={onChosen} />
        {folders && <FilePicker label="Choose a folder" folder onChosen={onChosen} />}
      </div>
      {failed && (
        <p class="problem" role="alert">
          This browser does not let the page read a dropped folder. Use “Choose a folder”.
        </p>
      )}
    </div>
  );
}
