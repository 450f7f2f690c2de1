// Calls to an object's methods on another thread, with progress, cancellation and refusals carried across.
import { Fault, isCancellation, messageOf, Refusal } from "../refusal.ts";
import type { Refused } from "../types.ts";
import type { Progress, WorkOptions } from "../work.ts";

export interface Port {
  post(message: unknown, moved?: ArrayBuffer[]): void;
  listen(receive: (message: never) => void): void;
}

export interface Thread extends Port {
  onCrash(report: (error: Error) => void): void;
  terminate(): void;
  /** Whether a pending call should keep a command from exiting. */
  keepAlive?(wanted: boolean): void;
}

type Request = { id: number; method: string; args: unknown[] } | { id: number; cancel: true };

type Failure = { refused: Refused[] } | { cancelled: string } | { fault: string };

type Reply = { id: number } & ({ value: unknown } | { failure: Failure } | { progress: Progress });

function describe(error: unknown): Failure {
  if (error instanceof Refusal) return { refused: error.problems };
  return isCancellation(error) ? { cancelled: messageOf(error) } : { fault: Fault.from(error).message };
}

function revive(failure: Failure): Error {
  if ("refused" in failure) return Refusal.from(failure.refused);
  return "fault" in failure ? new Fault(failure.fault) : new DOMException(failure.cancelled, "AbortError");
}

/** Each method gets the caller's arguments, and then its `WorkOptions`. */
export function serve(port: Port, invoke: (method: string, args: unknown[], options: WorkOptions) => unknown): void {
  const running = new Map<number, AbortController>();
  port.listen(async (request: Request) => {
    const { id } = request;
    if ("cancel" in request) return running.get(id)?.abort();
    const controller = new AbortController();
    running.set(id, controller);
    try {
      const onProgress = (progress: Progress): void => port.post({ id, progress });
      const value = await invoke(request.method, request.args, { signal: controller.signal, onProgress });
      port.post({ id, value }, ArrayBuffer.isView(value) ? [value.buffer as ArrayBuffer] : []);
    } catch (error) {
      port.post({ id, failure: describe(error) });
    }
    running.delete(id);
  });
}

interface Call extends WorkOptions {
  resolve(value: never): void;
  reject(error: unknown): void;
}

export class Client {
  readonly #thread: Thread;
  readonly #calls = new Map<number, Call>();
  #nextId = 0;
  #ended: Error | undefined;

  constructor(thread: Thread) {
    this.#thread = thread;
    thread.onCrash((error) => this.end(error));
    thread.listen((reply: Reply) => {
      const call = this.#calls.get(reply.id);
      if ("progress" in reply) return call?.signal?.aborted || call?.onProgress?.(reply.progress);
      this.#calls.delete(reply.id);
      thread.keepAlive?.(this.busy);
      return "failure" in reply ? call?.reject(revive(reply.failure)) : call?.resolve(reply.value as never);
    });
    thread.keepAlive?.(false);
  }

  get busy(): boolean {
    return this.#calls.size > 0;
  }

  get ended(): boolean {
    return this.#ended !== undefined;
  }

  /**
   * A cancelled call rejects at once, without waiting for the other thread to notice. `moved` buffers are not copied.
   */
  call<T>(method: string, args: unknown[], options: WorkOptions = {}, moved: ArrayBuffer[] = []): Promise<T> {
    const id = this.#nextId++;
    return new Promise((resolve, reject) => {
      if (this.#ended) throw this.#ended;
      options.signal?.throwIfAborted();
      this.#thread.post({ id, method, args }, moved);
      this.#calls.set(id, { ...options, resolve, reject });
      this.#thread.keepAlive?.(true);
      options.signal?.addEventListener("abort", () => {
        this.#thread.post({ id, cancel: true });
        reject(options.signal?.reason);
      });
    });
  }

  end(reason: Error = new Error("The worker was stopped.")): void {
    this.#ended ??= reason;
    this.#thread.terminate();
    for (const call of this.#calls.values()) call.reject(reason);
    this.#calls.clear();
  }
}
