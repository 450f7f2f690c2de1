// This form only writes a release policy. The core decides whether it is valid and what it releases.
import type { JSX } from "preact";
import { settingAt, withSetting } from "../../../wasm/engine/settings.ts";
import type { StudySettings, Subgrouping } from "../../../wasm/engine/types.ts";
import { type Described, Field } from "../parts/field.tsx";

export type Policy = Record<string, unknown>;

/** 11 is the cell size rule of the US Centers for Medicare & Medicaid Services. */
export const NEW_POLICY: Policy = {
  schema_version: "release-policy/v1",
  id: "summary-1",
  enabled: true,
  min_samples: 20,
  min_cell_size: 11,
};

const key = (
  path: string,
  type: Described["type"],
  label: string,
  help: string,
  initial: Described["initial"] = null,
): Described => ({ path, type, label, help, initial });

const COMMON = [
  key("id", "text", "Policy name", "Public. The ledger keeps track of releases under it."),
  key("min_cell_size", "number", "Smallest count", "Nothing leaves that would give away a smaller count.", 5),
  key("min_samples", "number", "Smallest cohort", "Nothing leaves from a smaller cohort.", 20),
  key(
    "require_privacy_audit",
    "switch",
    "Require the membership audit",
    "It needs the model's training rows, which a validating site does not have.",
    true,
  ),
  key(
    "include_quality_gate",
    "switch",
    "Include the quality gate",
    "A result that fails the gate then leaves too, marked as failed.",
  ),
  key("include_model_digest", "switch", "Include the model's SHA-256", "Shows that every site ran the same file."),
  key("include_slice_inference", "switch", "Include intervals for subgroups", "Pooling by subgroup needs them."),
  key(
    "include_degradation",
    "switch",
    "Include the change from the reference",
    "Both cohorts must then pass the count rules.",
  ),
];

const RARE = [
  key("enabled", "switch", "The policy is in force", "If not, it releases nothing."),
  key("include_input_schema", "switch", "Include the input schema", ""),
  ...["id", "version", "suite", "domain", "protocol"].map((part) =>
    key(`public_benchmark.${part}`, "text", `Benchmark ${part}`, "Public. Pooled sites must agree on it."),
  ),
  key(
    "reviewed_repeat",
    "switch",
    "A changed result has been reviewed",
    "Two releases that differ slightly can give away the patients between them.",
  ),
  key("review_reference", "text", "Review reference", "Such as a ticket number. Each is good for one changed release."),
];

interface PolicyFormProps {
  policy: Policy;
  onChange(policy: Policy): void;
  /** A finished run supplies subgroups to pick from. Without them, the user types the column and its labels. */
  subgroups?: Subgrouping[];
  features?: string[];
}

export function PolicyForm({ policy, onChange, subgroups, features }: PolicyFormProps): JSX.Element {
  const set = (path: string, value: unknown): void =>
    onChange(withSetting(policy as StudySettings, path, value) as Policy);
  const field = (setting: Described): JSX.Element => (
    <Field
      key={setting.path}
      setting={{ ...setting, path: `policy.${setting.path}` }}
      value={settingAt(policy as StudySettings, setting.path)}
      onChange={(value) =>
        set(setting.path, setting.type === "number" && /^\d+$/.test(String(value)) ? Number(value) : value)
      }
    />
  );
  const [[column, labels] = []] = Object.entries((policy.slices ?? {}) as Record<string, unknown>);
  const setColumn = (name: unknown): void =>
    set(
      "slices",
      name
        ? { [String(name)]: subgroups ? subgroups.find((one) => one.column === name)?.labels : (labels ?? []) }
        : undefined,
    );
  const shifts = [policy.public_shift_features ?? []].flat() as (string | { feature: string })[];
  const nameOf = (shift: (typeof shifts)[number]): string =>
    typeof shift === "object" && shift ? shift.feature : shift;
  return (
    <>
      <div class="fields">
        {COMMON.slice(0, 3).map(field)}
        <Field
          setting={key(
            "policy.slices",
            "text",
            "Subgroups to share",
            "At most one column. It leaves whole or not at all.",
          )}
          value={column}
          options={subgroups?.map((one) => one.column)}
          onChange={setColumn}
        />
        {column && (
          <Field
            setting={{
              ...key(
                "policy.labels",
                "list",
                "Its approved labels",
                "They become public, and must be all that the column has.",
              ),
              splits: true,
            }}
            value={labels}
            onChange={(list) => set("slices", { [column]: list ?? [] })}
          />
        )}
      </div>
      <div class="fields">{COMMON.slice(3).map(field)}</div>
      <details class="folded">
        <summary>More of the policy</summary>
        <div class="fields">
          {RARE.map(field)}
          <Field
            setting={{
              ...key(
                "policy.public_shift_features",
                "list",
                "Distribution shifts to share",
                "The columns' names become public.",
              ),
              splits: true,
            }}
            value={shifts.map(nameOf)}
            options={features}
            onChange={(names) =>
              set(
                "public_shift_features",
                (names as string[] | undefined)?.map((name) => shifts.find((shift) => nameOf(shift) === name) ?? name),
              )
            }
          />
        </div>
      </details>
    </>
  );
}
