// A coordinator writes one study and release policy here, for every site to run.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { settingAt, studyYaml, withSetting } from "../../../wasm/engine/settings.ts";
import type { OpenStudy } from "../../../wasm/engine/study.ts";
import type { StudySettings } from "../../../wasm/engine/types.ts";
import { type Baked, hostedFolder } from "../baked-study.ts";
import { describe } from "../check/described.ts";
import { Download, zipped } from "../parts/download.tsx";
import { Field, type FieldProps } from "../parts/field.tsx";
import { YamlField } from "../parts/yaml-field.tsx";
import { NEW_POLICY, type Policy, PolicyForm } from "../share/policy-form.tsx";
import { copyOfPage } from "../this-page.ts";
import { CarriedFormulas } from "./carried-formulas.tsx";

const ASKED = [
  "project",
  "about.outcome",
  "evaluation.threshold",
  "input.target_column",
  "input.prediction_column",
  "model_defaults.features",
];

// No audit is required, since sites have no training rows. The gate's result is shared, so that failures are seen.
const TEMPLATE: StudySettings = {
  uncertainty: { include_slices: true },
  release: {
    ...NEW_POLICY,
    require_privacy_audit: false,
    include_quality_gate: true,
    include_model_digest: true,
    include_slice_inference: true,
  },
};

export function Template({ study }: { study: OpenStudy }): JSX.Element {
  const [settings, setSettings] = useState(TEMPLATE);
  const [formulas, setFormulas] = useState<Baked["formulas"]>({});
  const policy = settings.release as Policy;
  const propsFor = (path: string): FieldProps => ({
    setting: describe(path),
    value: settingAt(settings, path),
    onChange: (value) => setSettings((before) => withSetting(before, path, value)),
  });
  const finished = async (): Promise<Baked> => {
    const models = Object.keys(formulas).map((path) => ({ path }));
    const whole = withSetting({ ...settings, models }, "input.slice_columns", Object.keys(policy.slices ?? {}));
    return { settings: await study.query("check_template", { study: whole }), formulas };
  };
  return (
    <details class="folded">
      <summary>Write one study for every site</summary>
      <p class="muted">
        Sites open it with their own cohort, so that all measure the same thing and release the same figures. Leave a
        column blank for each site to choose.
      </p>
      <div class="fields">
        {ASKED.map((path) => (
          <Field key={path} {...propsFor(path)} />
        ))}
        <YamlField {...propsFor("evaluation.column_thresholds")} study={study} />
        <YamlField {...propsFor("quality_gate")} study={study} />
      </div>
      <CarriedFormulas study={study} formulas={formulas} onChange={setFormulas} />
      <h3>What sites release</h3>
      <PolicyForm policy={policy} onChange={propsFor("release").onChange} />
      <div class="buttons">
        <Download
          label="Save this page with the study inside"
          name="wardcheck-study.html"
          holds="settings"
          make={async () => copyOfPage(await finished())}
        />
        <Download
          label="Save it as a folder to host"
          name="wardcheck-study.zip"
          holds="settings"
          make={async () => zipped("wardcheck-study", await hostedFolder(copyOfPage(await finished())))}
        />
        <Download
          label="Save the study alone"
          name="study.yaml"
          holds="settings"
          make={async () => studyYaml((await finished()).settings)}
        />
      </div>
    </details>
  );
}
