// Shows the index of lessons, and the frame around each lesson.
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { OpenStudy } from "../../wasm/engine/study.ts";
import type { Control, LessonId, LessonResult } from "../../wasm/engine/types.ts";
import { f1, meanError, precision } from "./averages.tsx";
import { censoring } from "./censoring.tsx";
import { bootstrap, caseMix, smallCells } from "./cohorts.tsx";
import { cryingWolf } from "./crying-wolf.tsx";
import type { ControlWords, Lesson } from "./lesson.ts";
import styles from "./lessons.css";
import { afterOnset } from "./onset.tsx";
import { auc, calibration, netBenefit } from "./performance.tsx";
import { missingLab, noise, r2, walking } from "./stress.tsx";

const LESSONS: { [Id in LessonId]: Lesson<Id> } = {
  auc,
  calibration,
  "net-benefit": netBenefit,
  precision,
  f1,
  "mean-error": meanError,
  "missing-lab": missingLab,
  noise,
  walking,
  r2,
  "case-mix": caseMix,
  bootstrap,
  "small-cells": smallCells,
  "after-onset": afterOnset,
  "crying-wolf": cryingWolf,
  censoring,
};
const IDS = Object.keys(LESSONS) as LessonId[];

type Choices = Record<string, number>;

/** Finds the lesson that explains a term of the glossary. */
export function lessonFor(term: string): { id: string; title: string } | undefined {
  const id = IDS.find((one) => LESSONS[one].terms.includes(term));
  return id && { id, title: LESSONS[id].title };
}

interface Answer {
  asked: Choices;
  result?: LessonResult;
  failure?: string;
}

/** Sends one query at a time, so that a dragged slider skips positions and does not build up a queue. */
function useAnswer(study: OpenStudy, id: LessonId, choices: Choices): Answer | undefined {
  const [answer, setAnswer] = useState<Answer>();
  const [waiting, setWaiting] = useState(false);
  useEffect(() => {
    if (waiting || answer?.asked === choices) return;
    setWaiting(true);
    study
      .query("lesson", { id, choices })
      .then(
        (result) => ({ result }),
        (error: Error) => ({ result: answer?.result, failure: error.message }),
      )
      .then((outcome) => {
        setAnswer({ asked: choices, ...outcome });
        setWaiting(false);
      });
  }, [study, id, choices, answer, waiting]);
  return answer;
}

interface SliderProps {
  control: Control;
  words: ControlWords;
  value: number;
  onChange: (value: number) => void;
}

function Slider({ control: { name, positions }, words, value, onChange }: SliderProps): JSX.Element {
  return (
    <div class="lesson-control">
      <label for={`lesson-${name}`}>{words.label}</label> <b aria-hidden="true">{words.show(value)}</b>
      <input
        id={`lesson-${name}`}
        type="range"
        min={0}
        max={positions.length - 1}
        value={positions.indexOf(value)}
        aria-valuetext={words.show(value)}
        onInput={({ currentTarget }) => onChange(positions[currentTarget.valueAsNumber] ?? value)}
      />
    </div>
  );
}

function Neighbour({ id, rel }: { id: LessonId | undefined; rel: "prev" | "next" }): JSX.Element | null {
  if (!id) return null;
  return (
    <a href={`#lessons/${id}`} rel={rel}>
      {rel === "prev" ? "Previous" : "Next"}: {LESSONS[id].title}
    </a>
  );
}

function LessonPage({ study, id }: { study: OpenStudy; id: LessonId }): JSX.Element {
  const lesson: Lesson<LessonId> = LESSONS[id] as Lesson<LessonId>;
  useLayoutEffect(() => {
    const before = document.title;
    document.title = `${lesson.title} · Wardcheck`;
    return () => {
      document.title = before;
    };
  }, [lesson]);
  const [choices, setChoices] = useState<Choices>({});
  const { asked, result, failure } = useAnswer(study, id, choices) ?? {};
  const controls = result?.controls ?? [];
  // The words and charts use the values that the last answer was computed for, which may lag behind the sliders.
  const at = Object.fromEntries(controls.map(({ name, value }) => [name, value])) as Parameters<
    typeof lesson.sentence
  >[1];
  const place = IDS.indexOf(id);
  return (
    <>
      <div class="lesson-heading">
        <h1>{lesson.title}</h1>
        <span class="muted">
          Lesson {place + 1} of {IDS.length} · made-up patients
        </span>
      </div>
      <p class="lesson-introduction">{lesson.introduction}</p>
      {failure && <p role="alert">This lesson could not be worked out. {failure}</p>}
      <div class="lesson-bench" data-settled={asked === choices}>
        <div>
          {controls.map((control) => (
            <Slider
              key={control.name}
              control={control}
              words={lesson.controls[control.name]}
              value={choices[control.name] ?? control.value}
              onChange={(value) => setChoices((others) => ({ ...others, [control.name]: value }))}
            />
          ))}
          <p class="lesson-result" role="status">
            {result ? lesson.sentence(result, at) : !failure && "Working it out…"}
          </p>
        </div>
        <div class="lesson-figures">{result && lesson.figures(result, at)}</div>
      </div>
      <div class="lesson-question">
        <h2>Try it</h2> <p>{lesson.question}</p>
        <details>
          <summary>Show the answer</summary>
          <p>{lesson.answer}</p>
        </details>
      </div>
      <nav class="lesson-neighbours" aria-label="Other lessons">
        <Neighbour id={IDS[place - 1]} rel="prev" />
        <a href="#lessons">All lessons</a>
        <Neighbour id={IDS[place + 1]} rel="next" />
      </nav>
    </>
  );
}

function Index(): JSX.Element {
  return (
    <>
      <h1>Lessons</h1>
      <p class="lesson-introduction">
        What the numbers in a report mean, and what they hide. The patients are made up; the calculations are the ones
        that a study uses.
      </p>
      <ol class="lesson-index">
        {IDS.map((id) => (
          <li key={id}>
            <a href={`#lessons/${id}`}>{LESSONS[id].title}</a>
            <p>{LESSONS[id].point}</p>
          </li>
        ))}
      </ol>
    </>
  );
}

export function Lessons({ study, id }: { study: OpenStudy; id: string | undefined }): JSX.Element {
  const known = IDS.find((one) => one === id);
  return (
    <div class="lessons">
      <style>{styles}</style>
      {known ? <LessonPage key={known} study={study} id={known} /> : <Index />}
    </div>
  );
}
