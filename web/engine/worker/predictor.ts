import type { Inquiries, Tensor } from "../../../bindings/core.d.ts";
import type { Generation, Sampling } from "../../../bindings/types/language.ts";
import type { Signature, SurfaceRequest } from "../../../bindings/types/model.ts";
import type {
  LayerConvolution,
  LayerOutputs,
  LayerPlace,
  LayerWeights,
} from "../../../bindings/types/network.ts";
import type { Bytes, Rows } from "../protocol.ts";
import { turn } from "../turns.ts";
import type { Attention } from "../types/language.ts";
import type { Surface } from "../types/model.ts";
import { core, threadsFor } from "./core.ts";
import { withRows } from "./data.ts";
import { contentsOf } from "./files.ts";
import { slice } from "./player.ts";

/** The place of the layer that a name starts with, as `layers.1.layers.0.weight` does. */
function placeOf(name: string): LayerPlace {
  const [layer = 0, ...inner] = name.match(/(?<=layers\.)\d+/g)?.map(Number) ?? [];
  return inner.length > 0 ? { layer, inner } : { layer };
}

/** The outputs of the layers whose names start with `prefix`, each with those of its own. */
function layerOutputs(tensors: Tensor[], prefix = "layers."): LayerOutputs[] {
  return tensors
    .filter(({ name }) => name.startsWith(prefix) && !name.includes(".", prefix.length))
    .map(({ name, shape, values }) => {
      const layers = layerOutputs(tensors, `${name}.layers.`);
      return { ...placeOf(name), shape, values, ...(layers.length > 0 && { layers }) };
    });
}

/** What a model and a run in this worker have in common. */
export class HeldPredictor {
  private signature?: Signature;

  constructor(protected readonly id: number) {}

  protected withRows<Value extends object>(
    rows: Rows,
    work: (data: number) => Value,
    { keepsOrder = true, inParts = true, hasAnswers = false } = {},
  ) {
    this.signature ??= core.signature(this.id);
    const { inputShape, columns, picture, base } = this.signature;
    // Models of version 1 name no frame.
    const frame =
      picture ??
      (inputShape.length === 3 ? { shape: inputShape, fit: "stretch" as const } : undefined);
    const modelColumns = columns.map(({ name }) => name);
    const scored =
      typeof rows === "object" && "options" in rows && !hasAnswers
        ? { ...rows, options: { ...rows.options, modelColumns } }
        : rows;
    const afterFeatures = async (data: number) => {
      while (core.advanceFeatures(this.id, data)) await turn();
      return work(data);
    };
    return withRows(scored, { frame, keepsOrder, inParts }, base ? afterFeatures : work);
  }

  /** With the name of each value, as a caller may have sorted its own copy of the labels. */
  predict(rows: Rows, interval?: number) {
    return this.withRows(rows, (data) => {
      this.signature ??= core.signature(this.id);
      const { signature } = this;
      if (signature.code && interval === undefined) {
        return { ...core.reconstruct(this.id, data), signature };
      }
      const { targets, labels } = signature;
      const answers =
        interval === undefined
          ? core.predict(this.id, data)
          : core.predictIntervals(this.id, data, interval);
      return { ...answers, keys: labels.length > 0 ? labels : targets };
    });
  }

  decode(codes: number[][]) {
    return { cells: core.decode(this.id, codes), signature: core.signature(this.id) };
  }

  beginInquiry(inquiry: number, kind: keyof Inquiries, options: object, rows: Rows) {
    return this.withRows(rows, (data) => {
      core.beginInquiry(inquiry, this.id, kind, options, data);
      return this.advanceInquiry(inquiry);
    });
  }

  advanceInquiry(inquiry: number) {
    return core.advanceInquiry(inquiry, 0.01);
  }

  endInquiry(inquiry: number) {
    core.endInquiry(inquiry);
  }

  activations(rows: Rows, member: number) {
    return this.withRows(rows, (data) => layerOutputs(core.activations(this.id, data, member)), {
      inParts: false,
    });
  }

  convolutions(rows: Rows, member: number) {
    const work = (data: number): LayerConvolution[] => {
      const tensors = core.convolutions(this.id, data, member);
      return this.weights(member).flatMap((layer) => {
        const path = [layer.layer, ...(layer.inner ?? [])]
          .map((index) => `layers.${index}`)
          .join(".");
        const [input, sums, outputs] = tensors
          .filter(({ name }) => name.startsWith(`${path}.`))
          .map(({ shape, values }) => ({ shape, values }));
        return input && sums && outputs ? { ...layer, input, sums, outputs } : [];
      });
    };
    return this.withRows(rows, work, { inParts: false });
  }

  surface(request: SurfaceRequest): Surface {
    const { values, inputs, layers } = core.surface(this.id, request);
    return request.neurons ? { values, inputs, layers: layerOutputs(layers) } : { values };
  }

  weights(member: number): LayerWeights[] {
    const tensors = new Map(core.tensors(this.id, member).map((tensor) => [tensor.name, tensor]));
    return [...tensors.values()].flatMap(({ name, shape, values }) => {
      if (!/^layers\..*\.weight$/.test(name)) return [];
      const biases = tensors.get(name.replace(/weight$/, "bias"))?.values ?? new Float32Array();
      return [{ ...placeOf(name), shape, weights: values, biases }];
    });
  }

  neurons(member: number) {
    return core.neurons(this.id, member);
  }

  beginText(id: number, prompt: string, options: Generation) {
    core.beginText(id, this.id, prompt, options);
  }

  /** One slice of the text that was begun. */
  moreText(id: number) {
    return core.moreText(id, slice);
  }

  endText(id: number) {
    core.release(id);
  }

  nextCharacter(prompt: string, options: Sampling) {
    return core.nextCharacter(this.id, prompt, options);
  }

  attention(text: string): Attention {
    const { characters, layers } = core.attention(this.id, text);
    const size = characters.length ** 2;
    const heads = layers.flatMap(({ name, values }) =>
      Array.from({ length: values.length / size }, (_, head) => ({
        ...placeOf(name),
        head,
        weights: values.slice(head * size, (head + 1) * size),
      })),
    );
    return { characters, heads };
  }

  embeddings() {
    return core.embeddings(this.id);
  }

  setWeight(from: string, to: string, weight: number, member: number) {
    core.setWeight(this.id, from, to, weight, member);
  }

  setBias(neuron: string, bias: number, member: number) {
    core.setBias(this.id, neuron, bias, member);
  }
}

/** A finished model in this worker. */
export class HeldModel extends HeldPredictor {
  static async create(id: number, bytes: Bytes): Promise<HeldModel> {
    core.holdModel(id, await contentsOf({ name: "The model file", bytes }), threadsFor());
    return new HeldModel(id);
  }

  describe() {
    const { id } = this;
    return { recipe: core.recipe(id), signature: core.signature(id), report: core.modelReport(id) };
  }

  summary() {
    return core.summary(this.id);
  }

  forReport() {
    return core.forReport(this.id);
  }

  score(rows: Rows, interval?: number | false) {
    return this.withRows(rows, (data) => core.score(this.id, data, interval), {
      keepsOrder: false,
    });
  }

  save() {
    return core.save(this.id);
  }

  /** All that an export needs of the core. */
  forExport() {
    return [this.save(), core.graph(this.id), core.spellings()] as const;
  }

  /** The model as its caller keeps it. */
  pack() {
    return { file: this.save(), description: this.describe() };
  }
}
