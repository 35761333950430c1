// Training an opened model further in the studio.
import { loadModel, train } from "netling";
import { expect, test } from "vitest";
import { useStudio } from "../support/studio.ts";
import { customers } from "../support/studio-page.ts";

const { visit } = useStudio();

test("an opened model goes on with new data, also after a reload, as it does in the API", async () => {
  const [earlier, all] = [customers(250), customers(400)];
  const from = await train(new Blob([earlier]), { target: "renews", effort: "quick" });
  const studio = await visit();
  await studio.pick("data", "march.safetensors", Buffer.from(await from.save()));
  await studio.see("Train it further");
  await studio.pick("more", "april.csv", all);
  await studio.see("This goes on from a saved model");
  await studio.see("150 are new");
  await studio.saved();
  await studio.page.reload();
  await studio.see("150 are new");

  for (const name of ["Target", "Use of hours"])
    expect(await studio.menu(name).isDisabled(), name).toBe(true);
  await studio.go("Network");
  expect(await studio.button("Remove layer 1").isDisabled()).toBe(true);

  await studio.button("Train").click();
  await studio.trained();
  await studio.go("Use");
  await studio.see("leaves out the model that this goes on from");
  const saved = await studio.download(() => studio.button(/^Model/).click());
  const next = await loadModel(saved.bytes);
  expect(next.recipe).toEqual((await train(new Blob([all]), {}, { from })).recipe);
  expect(next.signature.columns).toEqual(from.signature.columns);

  await studio.go("Data");
  await studio.button("Train afresh instead").click();
  await studio.opened("april.csv");
  expect(await studio.page.getByText("This goes on from a saved model").count()).toBe(0);
});
