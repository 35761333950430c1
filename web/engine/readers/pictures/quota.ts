/** Lets jobs begin in turn, while together they take no more than an amount. One may always run. */
export class Quota {
  private taken = 0;
  private readonly waiting: { amount: number; begin(): void }[] = [];

  constructor(private readonly most: number) {}

  async use<Value>(amount: number, job: () => Promise<Value>): Promise<Value> {
    await new Promise<void>((begin) => {
      this.waiting.push({ amount, begin });
      this.admit();
    });
    try {
      return await job();
    } finally {
      this.taken -= amount;
      this.admit();
    }
  }

  private admit(): void {
    for (let [next] = this.waiting; next; [next] = this.waiting) {
      if (this.taken > 0 && this.taken + next.amount > this.most) return;
      this.taken += next.amount;
      this.waiting.shift()?.begin();
    }
  }
}
