// Offers an update beside the finding that calls for it, and hands over the updated models.
import type { JSX } from "preact";
import type { OpenStudy } from "../../../wasm/engine/study.ts";
import type { Report } from "../../../wasm/engine/types.ts";
import { mayBeUpdated } from "../../report/analyses/update/offer.ts";
import { listed } from "../../report/format.ts";
import { Part } from "../../report/parts/findings.tsx";
import type { Desk } from "../check/desk.ts";
import { Download } from "../parts/download.tsx";
import { useAnswer } from "../parts/hooks.ts";
import { Problem } from "../parts/problem.tsx";

export function OfferToUpdate({ desk, report }: { desk: Desk; report: Report }): JSX.Element {
  const update = async (): Promise<void> => {
    desk.set("update.method", "auto");
    if (await desk.run()) location.hash = "update";
  };
  return (
    <div class="buttons offer">
      <button type="button" onClick={update}>
        Try an update
      </button>
      <small>
        It refits the risks{report.models.length > 1 ? ` of ${listed(mayBeUpdated(report))}` : ""} to these patients,
        and keeps the ranking. Check the inputs and their units first, since an update would hide a mistake there.
      </small>
    </div>
  );
}

export function UpdatedModels({ study, report }: { study: OpenStudy; report: Report }): JSX.Element | null {
  const { value = [], problem } = useAnswer(() => study.updatedModels(), [report]);
  const files = new Map(value.flatMap((model) => [...model.files]));
  if (files.size === 0 && !problem) return null;
  return (
    <Part title="The updated model">
      <p class="muted">
        Drop it into this page with later patients to check it. On these patients it looks calibrated by construction.{" "}
        {[...files.keys()].some((name) => name.endsWith(".onnx")) &&
          "In an ONNX file, a classifier’s own label follows the new risks. Any other output may not."}
      </p>
      <div class="buttons">
        {[...files].map(([name, content]) => (
          <Download key={name} label={name} name={name} holds="updated" make={() => content} />
        ))}
        {report.models.map(
          ({ name, update }, i) =>
            update?.handover && (
              <Download
                key={name}
                label={`The SQL for ${name}`}
                name={`update-${i + 1}.sql`}
                holds="updated"
                make={() => new Blob([update.handover?.sql ?? ""])}
              />
            ),
        )}
      </div>
      <Problem message={problem} />
    </Part>
  );
}
