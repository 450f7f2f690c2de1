import type { JSX } from "preact";
import { EXAMPLES, type Example, sampleFiles } from "../../samples/examples.ts";
import { DropZone } from "../parts/drop-zone.tsx";
import { useStore } from "../parts/hooks.ts";
import { Problem } from "../parts/problem.tsx";
import { carriedText } from "../this-page.ts";
import type { Desk } from "./desk.ts";

const QUESTIONS = [
  ["How good is it here?", "Discrimination, calibration and net benefit, with intervals, overall and by subgroup."],
  [
    "Does it hold up?",
    "What happens to each patient's score when a lab result is missing, noisy or in the wrong unit.",
  ],
  ["Has it changed?", "Where it has drifted since an earlier cohort, and whether case mix explains it."],
];

export function Start({ desk }: { desk: Desk }): JSX.Element {
  const { problems } = useStore(desk);
  const show = async (example: Example): Promise<void> => {
    const files = sampleFiles(await carriedText("samples"), example.folder, example.files);
    if (await desk.runGiven(files, example.settings)) location.hash = "summary";
  };
  const [first, ...others] = EXAMPLES as [Example, ...Example[]];
  return (
    <div class="start">
      <h1>Check a prediction model on your own patients</h1>
      <p class="lede">
        Everything runs inside this page. Your files stay on this computer: nothing is uploaded or stored, and it works
        with the network off.
      </p>
      <DropZone large folders onChosen={(chosen) => desk.inbox.add(chosen)}>
        <b>Drop a cohort here, with its models if you have them</b>
        <p class="muted">
          A CSV, Excel or Parquet table with one row for each patient and a column for what happened. Add ONNX models,
          use a column of scores, or type a formula from a paper. A log of scores with a table of events works too, as
          does a saved study or a Pasteur bundle.
        </p>
      </DropZone>
      <Problem message={problems[0]?.message} />
      <div class="examples">
        <button type="button" onClick={() => show(first)}>
          Try an example
        </button>
        <span class="muted">{first.summary}</span>
      </div>
      <p class="other-examples">
        <span class="muted">More examples:</span>
        {others.map((example) => (
          <button key={example.summary} type="button" class="link" onClick={() => show(example)}>
            {example.summary}
          </button>
        ))}
      </p>
      <div class="promises">
        {QUESTIONS.map(([question, answer]) => (
          <div key={question}>
            <h2>{question}</h2>
            <p class="muted">{answer}</p>
          </div>
        ))}
      </div>
    </div>
  );
}
