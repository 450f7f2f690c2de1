import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Task } from "../../wasm/engine/types.ts";
import { lessonFor } from "../lessons/lessons.tsx";
import { directionOf, labelOf, term } from "../report/glossary.ts";
import { Definition } from "../report/parts/definitions.tsx";
import { useAnswer } from "./parts/hooks.ts";
import { Verbatim } from "./parts/verbatim.tsx";
import { carriedText } from "./this-page.ts";

export function Dialog({
  title,
  closing = "Close",
  onClose,
  children,
}: {
  title: string;
  closing?: string;
  onClose(): void;
  children: ComponentChildren;
}): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-labelledby="dialog-title" onClose={onClose}>
      <h2 id="dialog-title">{title}</h2>
      {children}
      <button type="button" onClick={() => dialog.current?.close()}>
        {closing}
      </button>
    </dialog>
  );
}

export function DefinitionDialog({ name, task, onClose }: { name: string; task?: Task; onClose(): void }): JSX.Element {
  const definition = term(name, task);
  const lesson = lessonFor(name);
  return (
    <Dialog title={definition?.label ?? labelOf(name)} onClose={onClose}>
      <p class="lede">{directionOf(name)}</p>
      <p>{definition && <Definition of={definition} />}</p>
      {lesson && (
        <p>
          Lesson: <a href={`#lessons/${lesson.id}`}>{lesson.title}</a>
        </p>
      )}
    </Dialog>
  );
}

export function LicenceDialog({ onClose }: { onClose(): void }): JSX.Element {
  const { value } = useAnswer(() => carriedText("notice"), []);
  return (
    <Dialog title="Licences and credits" onClose={onClose}>
      <Verbatim label="The licences" text={value ?? ""} />
    </Dialog>
  );
}
