export interface Progress {
  label: string;
  /** From 0 to 1. */
  done: number;
}

/** What every long call takes. */
export interface WorkOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

const BREATH_MS = 50;

// This uses a message and not a timer, because browsers slow nested timers down, above all in a background tab.
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/** A stretch of a long call's progress. */
export class Work {
  readonly #options: WorkOptions;
  readonly #from: number;
  readonly #share: number;
  #lastBreath = 0;

  constructor(options: WorkOptions, from = 0, share = 1) {
    this.#options = options;
    this.#from = from;
    this.#share = share;
  }

  get signal(): AbortSignal | undefined {
    return this.#options.signal;
  }

  part(from: number, share: number): Work {
    return new Work(this.#options, this.#from + from * this.#share, share * this.#share);
  }

  /** Now and then reports progress and lets a request to cancel in. Throws if one has come. */
  async breathe(label: string, done: number): Promise<void> {
    if (performance.now() - this.#lastBreath > BREATH_MS) {
      this.#options.onProgress?.({ label, done: Math.min(1, this.#from + done * this.#share) });
      await nextTask();
      this.#lastBreath = performance.now();
    }
    this.signal?.throwIfAborted();
  }
}
