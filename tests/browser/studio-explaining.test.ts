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

test("names that look like markup, a path or a formula stay text in the pages and in what is saved", async () => {
  const studio = await visit({ viewport: { width: 1366, height: 2600 } });
  const { page } = studio;
  const markup = "<b class=made>";
  const table = customers(100).replace("hours", `${markup}hours`).replaceAll(",yes", ",=1+1");
  await studio.drop(`..\\${markup}.csv`, table);
  await studio.button("renews").click();
  await studio.train();
  await studio.go("Judge");
  for (const view of ["studio-importance", "[part=explanation]"]) await studio.see(markup, view);
  expect(await page.locator(".made").count()).toBe(0);

  await studio.go("Use");
  const report = await studio.download(() => studio.button(/^Full report/).click());
  expect(report.name).toBe("b-class-made-report.html");
  const scored = await studio.download(() => studio.pick("score", "=cmd|x.csv", table));
  expect(scored.name).toBe("cmd-x-predictions.csv");
  expect(String(scored.bytes)).toContain(",'=1+1");
  expect(String(scored.bytes)).not.toMatch(/(^|,)"?=/m);
  await page.setContent(String(report.bytes));
  expect(await page.locator("body").innerText()).toContain(`${markup}hours`);
  expect(await page.locator(".made").count()).toBe(0);
});
