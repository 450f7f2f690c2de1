import type { Task } from "../../../wasm/engine/types.ts";
import { binary } from "./binary.tsx";
import { multiclass } from "./multiclass.ts";
import { multilabel } from "./multilabel.ts";
import { regression } from "./regression.tsx";
import { survival } from "./survival.tsx";
import type { OutcomeView } from "./view.ts";

export const OUTCOME_VIEWS: Record<Task, OutcomeView> = { binary, multiclass, multilabel, regression, survival };
