import { expect, test } from "vitest";
import { useStudio } from "../support/studio.ts";
import { customers } from "../support/studio-page.ts";

const { visit } = useStudio();

test("Judge explains a model, and its report holds rows only when asked to", async () => {
  const studio = await visit({ viewport: { width: 1366, height: 2600 } });
  const { page } = studio;
  await studio.drop("customers.csv", customers(200));
  await studio.opened("customers.csv");
  await studio.menu("Use of noise").selectOption({ label: "The target" });
  await studio.go("Train");
  await studio.train();
  await studio.go("Judge");
  await studio.see("This answer", "netling-predictions");
  await studio.see("as only this column changes", "netling-dependence");

  await studio.go("Use");
  await studio.see(/90% interval: /, "netling-form");
  const save = () => studio.download(() => studio.button(/^Full report/).click());
  const plain = await save();
  expect(plain.name).toBe("customers-report.html");
  expect(String(plain.bytes)).toMatch(/Predicting noise.*customers\.csv/s);
  expect(String(plain.bytes)).not.toContain("Worst mistakes");
  await page.getByLabel("With the worst mistakes' rows").check();
  expect(String((await save()).bytes)).toContain("Worst mistakes");
});
