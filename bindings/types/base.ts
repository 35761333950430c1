/** A recipe's `base`. It is resolved once it has a name and a checksum, and no file. */
export interface BaseSettings {
  name?: string;
  sha256?: string;
  file?: string;
  unfreeze: number;
}

/** The settings that a recipe has, and where the hub has those weights, if it does. */
export interface BaseRequest {
  settings: BaseSettings;
  published?: { name: string; revision: string; bytes: number };
}

/** The ids of a data set of pictures, and of the training data, whose frame they pass through. */
export interface PictureIds {
  data: number;
  training: number;
}

/** What a model has of its pretrained base. */
export interface BaseSignature {
  name: string;
  /** How many numbers it gives the first layer. */
  features: number;
  parameters: number;
  /** How many of those parameters learn. */
  unfrozen: number;
  /** The most blocks that can be unfrozen. */
  blocks: number;
}
