/** Runs jobs one at a time, in the order in which they came. */
export class JobQueue {
  /** Whether a job is running or waiting. */
  busy = false;
  /** Resolves when the jobs that have been added so far have ended. */
  done = Promise.resolve();

  /** `ended` is called after each job, by when `busy` tells whether it was the last. */
  constructor(private readonly ended: () => void) {}

  /** `job` must not fail. */
  add(job: () => Promise<void>): Promise<void> {
    this.busy = true;
    const done = this.done.then(async () => {
      await job();
      this.busy = this.done !== done;
      this.ended();
    });
    this.done = done;
    return done;
  }
}
