// Sorts a report's findings into its topics, and gives each model's answer to each.
import type { Finding, ModelReport, Report } from "../../wasm/engine/types.ts";
import { ANALYSES } from "./analyses/index.ts";
import type { AnalysisView } from "./analyses/view.ts";
import { factsOf } from "./findings.ts";
import type { Gist, Topic } from "./topics.ts";

export interface Answered {
  topic: Topic;
  question: string;
  /** The findings are set out in full in the section with this ID. */
  section: string;
  findings: Finding[];
  /** There is one for each model, or one for them all. */
  gists: (Gist | undefined)[];
}

function gistOf(topic: Topic, findings: Finding[], model: ModelReport, report: Report): Gist | undefined {
  const codes = Object.keys(topic.gists);
  const [leading] = findings
    .filter(({ code }) => topic.gists[code])
    .toSorted(
      (a, b) => Number(b.tone === "bad") - Number(a.tone === "bad") || codes.indexOf(a.code) - codes.indexOf(b.code),
    );
  if (!leading) return topic.otherwise?.(model, report);
  const words = topic.gists[leading.code] ?? "";
  return {
    tone: leading.tone,
    words: typeof words === "string" ? words : words(leading, model, report),
    reading: topic.reading?.(leading, model, report),
  };
}

function answeredBy(view: AnalysisView, report: Report): Answered[] {
  const topics: Topic[] = view.topics ?? [];
  const topicOf = ({ code }: Finding): Topic | undefined => topics.find(({ gists }) => code in gists) ?? topics[0];
  return topics.map((topic) => {
    const findings = report.findings.filter((finding) => finding.code in view.sentences && topicOf(finding) === topic);
    const own = ({ name }: ModelReport): Finding[] =>
      findings.filter((one) => topic.isJoint || [name, ""].includes(one.model) || factsOf(one).standsAlone);
    return {
      topic,
      question: typeof topic.question === "string" ? topic.question : topic.question(report),
      section: view.section?.id ?? "methods",
      findings,
      gists: report.models
        .slice(0, topic.isJoint ? 1 : undefined)
        .map((model) => gistOf(topic, own(model), model, report)),
    };
  });
}

export const answersOf = (report: Report): Answered[] =>
  ANALYSES.views
    .flatMap((view) => answeredBy(view, report))
    .filter(({ findings, gists }) => findings.length > 0 || gists.some(Boolean));
